// y is the softmax of each row of x, in two passes. Each block takes one row.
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

__global__ void online_softmax(const float* x, float* y, unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // After every round, own_sum is the sum of expf(score - own_largest) over the scores so far.
  float own_largest = -FLT_MAX;
  float own_sum = 0.0f;
  for (unsigned c = t; c < columns; c += GROUP_SIZE) {
    const float score = x[first + c];
    const float raised = fmaxf(own_largest, score);
    own_sum = own_sum * expf(own_largest - raised) + expf(score - raised);
    own_largest = raised;
  }

  // Sums can be added only once they are measured from the same maximum.
  const float largest = reduce(own_largest, true, scratch);
  const float sum = reduce(own_sum * expf(own_largest - largest), false, scratch);

  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (unsigned c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = expf(x[first + c] - largest) * factor;
  }
}
