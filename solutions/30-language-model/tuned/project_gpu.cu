// `project`, shaped for a GPU. A team of LANES threads does a row, and a block has several teams. A
// thread fetches four weights with each load, and has DEPTH loads under way before it uses the
// first, since rows are too few to hide the memory's latency by themselves.
//
// The host defines DEPTH, and GROUP_SIZE and LANES as powers of two. `columns` is a multiple of 4.
#include <cuda_fp16.h>

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
__device__ float gelu(float z) {
  const float inner = 0.7978845608f * (z + 0.044715f * z * z * z);
  return 0.5f * z * (1.0f + tanhf(fminf(fmaxf(inner, -10.0f), 10.0f)));
}

__device__ float dot_of_four(uint2 halves, float4 x) {
  const float2 low = __half22float2(*reinterpret_cast<const __half2*>(&halves.x));
  const float2 high = __half22float2(*reinterpret_cast<const __half2*>(&halves.y));
  return low.x * x.x + low.y * x.y + high.x * x.z + high.y * x.w;
}

__global__ void project_gpu(const uint2* __restrict__ weights, const float* __restrict__ biases,
                            const float4* __restrict__ x, float* __restrict__ y, unsigned rows,
                            unsigned columns, unsigned activate) {
  const unsigned t = threadIdx.x;
  const unsigned lane = t % LANES;
  const unsigned row = blockIdx.x * (GROUP_SIZE / LANES) + t / LANES;
  const unsigned fours = columns / 4;
  // A spare team repeats the last row, and so needs no guard until it would store.
  const unsigned start = min(row, rows - 1) * fours;

  float sum = 0.0f;
  unsigned i = lane;
  for (; i + (DEPTH - 1) * LANES < fours; i += DEPTH * LANES) {
    uint2 fetched[DEPTH];
#pragma unroll
    for (unsigned k = 0; k < DEPTH; ++k) fetched[k] = weights[start + i + k * LANES];
#pragma unroll
    for (unsigned k = 0; k < DEPTH; ++k) sum += dot_of_four(fetched[k], x[i + k * LANES]);
  }
  for (; i < fours; i += LANES) sum += dot_of_four(weights[start + i], x[i]);

  // A team is a warp.
  for (unsigned stride = LANES / 2; stride > 0; stride /= 2)
    sum += __shfl_down_sync(~0u, sum, stride);
  if (lane == 0 && row < rows) {
    const float z = sum + biases[row];
    y[row] = activate != 0 ? gelu(z) : z;
  }
}
