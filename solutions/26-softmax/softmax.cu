// y is the softmax of each row of x, in three passes. Each block takes one row.
// The host defines GROUP_SIZE as a power of two.
#include <float.h>

// The largest of the block's values, or else their sum. All its threads must call this together,
// and each gets the answer.
__device__ float reduce(float value, bool wants_max, float* scratch) {
  const unsigned t = threadIdx.x;
  scratch[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      const float other = scratch[t + stride];
      scratch[t] = wants_max ? fmaxf(scratch[t], other) : scratch[t] + other;
    }
    __syncthreads();
  }
  const float result = scratch[0];
  __syncthreads();  // The next call may overwrite scratch[0].
  return result;
}

__global__ void softmax(const float* x, float* y, unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // Starting from a finite number keeps -inf - -inf, which is NaN, out of a masked row.
  float largest = -FLT_MAX;
  for (unsigned c = t; c < columns; c += GROUP_SIZE) largest = fmaxf(largest, x[first + c]);
  largest = reduce(largest, true, scratch);

  float sum = 0.0f;
  for (unsigned c = t; c < columns; c += GROUP_SIZE) sum += expf(x[first + c] - largest);
  sum = reduce(sum, false, scratch);

  // The largest score adds 1 to the sum, so only a row that is all masked has none.
  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (unsigned c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = expf(x[first + c] - largest) * factor;
  }
}
