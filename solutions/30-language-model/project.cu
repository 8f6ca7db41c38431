// y = weights x + biases, and then gelu of that if `activate` is not 0. Each block does one row.
// The weights are halves, stored row by row, and `columns` is even. Each element of `weights` is a
// pair of neighbours.
//
// The host defines GROUP_SIZE as a power of two.
#include <cuda_fp16.h>

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
__device__ float gelu(float z) {
  const float inner = 0.7978845608f * (z + 0.044715f * z * z * z);
  return 0.5f * z * (1.0f + tanhf(fminf(fmaxf(inner, -10.0f), 10.0f)));
}

__global__ void project(const __half2* weights, const float* biases, const float* x, float* y,
                        unsigned columns, unsigned activate) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned row = blockIdx.x;
  const unsigned pairs = columns / 2;

  // Each weight is used once, so the time goes on fetching them. In each round the block reads one
  // unbroken run.
  float sum = 0.0f;
  for (unsigned pair = t; pair < pairs; pair += GROUP_SIZE) {
    const float2 w = __half22float2(weights[row * pairs + pair]);
    sum += w.x * x[2 * pair] + w.y * x[2 * pair + 1];
  }

  partial[t] = sum;
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) {
    const float z = partial[0] + biases[row];
    y[row] = activate != 0 ? gelu(z) : z;
  }
}
