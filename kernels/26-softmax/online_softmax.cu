// y is the softmax of each row of x, in two passes. Each block takes one row.
// The host defines GROUP_SIZE as a power of two.
#include <float.h>

// The largest of the block's values, or else their sum. All its threads must call this together,
// and each gets the answer.
__device__ float reduce(float value, bool wants_max, float* scratch) {
  // TODO: bring over your function from softmax.cu.
  return value;
}

__global__ void online_softmax(const float* x, float* y, unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // TODO: in one pass, find the largest of this thread's scores and the sum that goes with it.
  // TODO: find the row's largest score, move each thread's sum to it, and add up the sums.
  // TODO: store the results, as before.
}
