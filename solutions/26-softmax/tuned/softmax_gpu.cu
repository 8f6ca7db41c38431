// Softmax shaped for a GPU. A block holds its whole row in registers, so each score is read once,
// has one exponential, and is written once: the traffic of a copy.
//
// The host defines GROUP_SIZE, a multiple of 16, and VECTORS. A row is a whole number of float4s,
// and at most GROUP_SIZE * VECTORS of them.
#include <float.h>
#include <math.h>

__device__ float combine(float a, float b, bool wants_max) {
  return wants_max ? fmaxf(a, b) : a + b;
}

// A tree of two wide levels has two barriers, where the lesson's has nine. Each level has an array
// of its own, so the next call's first barrier is enough to protect this call's last reads.
__device__ float reduce(float value, bool wants_max, float* values, float* parts) {
  const unsigned t = threadIdx.x;
  values[t] = value;
  __syncthreads();
  if (t < 16) {
    for (unsigned i = 1; i < GROUP_SIZE / 16; ++i)
      value = combine(value, values[t + 16 * i], wants_max);
    parts[t] = value;
  }
  __syncthreads();
  float result = parts[0];
  for (unsigned i = 1; i < 16; ++i) result = combine(result, parts[i], wants_max);
  return result;
}

__global__ void softmax_gpu(const float4* __restrict__ x, float4* __restrict__ y,
                            unsigned vectors) {
  __shared__ float values[GROUP_SIZE];
  __shared__ float parts[16];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * vectors;

  // All the loads come before the first use of any, so that they are in flight together.
  float4 own[VECTORS];
#pragma unroll
  for (unsigned i = 0; i < VECTORS; ++i) {
    const unsigned v = t + i * GROUP_SIZE;
    own[i] = v < vectors ? x[first + v] : make_float4(-INFINITY, -INFINITY, -INFINITY, -INFINITY);
  }

  float largest = -FLT_MAX;
#pragma unroll
  for (unsigned i = 0; i < VECTORS; ++i) {
    largest = fmaxf(largest, fmaxf(fmaxf(own[i].x, own[i].y), fmaxf(own[i].z, own[i].w)));
  }
  largest = reduce(largest, true, values, parts);

  float sum = 0.0f;
#pragma unroll
  for (unsigned i = 0; i < VECTORS; ++i) {
    own[i] = make_float4(__expf(own[i].x - largest), __expf(own[i].y - largest),
                         __expf(own[i].z - largest), __expf(own[i].w - largest));
    sum += (own[i].x + own[i].y) + (own[i].z + own[i].w);
  }
  sum = reduce(sum, false, values, parts);

  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
#pragma unroll
  for (unsigned i = 0; i < VECTORS; ++i) {
    const unsigned v = t + i * GROUP_SIZE;
    if (v < vectors)
      y[first + v] =
          make_float4(own[i].x * factor, own[i].y * factor, own[i].z * factor, own[i].w * factor);
  }
}
