// Each block adds up exp(-x) over its part of x, and stores the result in totals[group].
// The host then adds up the totals with sum.cu.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void sum_decay(const float* x, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // TODO: put expf(-x[i]) in partial[t]. What should a spare thread put there?

  // TODO: add up partial and store the total, as in sum.cu.
}
