// Each block adds up x * y over its part of x and y, and stores the result in totals[group].
// The host then adds up the totals with sum.cu.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void dot_product(const float* x, const float* y, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // Each product is made as it is needed, so no buffer ever holds them all.
  partial[t] = i < n ? x[i] * y[i] : 0.0f;
  __syncthreads();

  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }

  if (t == 0) totals[group] = partial[0];
}
