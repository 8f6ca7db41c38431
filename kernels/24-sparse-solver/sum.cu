// Each block adds up its part of x, and stores the result in totals[group].
// The host then runs this kernel on the totals, until one is left.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void sum(const float* x, float* totals, unsigned n) {
  // One array for each block, which all its threads see.
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // A spare thread may not leave, since the barriers wait for it. It brings a zero instead.
  partial[t] = i < n ? x[i] : 0.0f;
  __syncthreads();

  // Each round adds the upper half of what is left to the lower half.
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    // The next round reads what other threads wrote in this one.
    __syncthreads();
  }

  if (t == 0) totals[group] = partial[0];
}
