// Each block adds up exp(-x) over its part of x, and stores the result in totals[group].
// The host then adds up the totals with sum.cu.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void sum_decay(const float* x, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // The exp is inside the guard: exp(-0) would add 1 for each spare thread.
  partial[t] = i < n ? expf(-x[i]) : 0.0f;
  __syncthreads();

  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }

  if (t == 0) totals[group] = partial[0];
}
