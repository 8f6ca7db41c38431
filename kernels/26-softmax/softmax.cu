// y is the softmax of each row of x, in three passes. Each block takes one row.
// The host defines GROUP_SIZE as a power of two.
#include <float.h>

// The largest of the block's values, or else their sum. All its threads must call this together,
// and each gets the answer.
__device__ float reduce(float value, bool wants_max, float* scratch) {
  const unsigned t = threadIdx.x;
  // TODO: combine the values in `scratch` with a tree, and return the result to every thread.
  // TODO: leave `scratch` safe for the next call.
  return value;
}

__global__ void softmax(const float* x, float* y, unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // This thread's elements are x[first + c], for c = t, t + GROUP_SIZE, and so on.
  // TODO: find the row's largest score.
  // TODO: find the row's sum of expf(score - largest).
  // TODO: store each of those terms divided by the sum, or zeros if the whole row is masked.
}
