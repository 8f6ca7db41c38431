// y = weights x, where the weights are halves, stored row by row. Each block takes one row.
// `columns` is a multiple of 32. The host defines GROUP_SIZE as a power of two.
#include <cuda_fp16.h>

// Lesson 4's tree. All the threads must call it together, and each gets the sum.
__device__ float sum_of_group(float value, float* scratch) {
  const unsigned t = threadIdx.x;
  scratch[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    __syncthreads();
  }
  return scratch[0];
}

__global__ void matvec_half(const __half2* weights, const float* x, float* y, unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned row = blockIdx.x;
  const unsigned pairs = columns / 2;

  // TODO: take pairs t, t + GROUP_SIZE, ... of this row. Widen each pair of weights to floats,
  // multiply them by their elements of x, and add up the products.
  // TODO: add up the threads' sums with sum_of_group(), and store y[row].
}
