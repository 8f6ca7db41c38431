// Each block adds up its part of x, and stores the result in totals[group].
// The host then runs this kernel on the totals, until one is left.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void sum(const float* x, float* totals, unsigned n) {
  // One array for each block, which all its threads see.
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // TODO: put x[i] in partial[t], or 0 if there is no element i. Then wait at a barrier.

  // TODO: for stride = GROUP_SIZE / 2, then half of that, and so on down to 1: if t is below
  // stride, add partial[t + stride] to partial[t]. All threads then wait at a barrier.

  // TODO: let the first thread of the block store partial[0] in totals[group].
}
