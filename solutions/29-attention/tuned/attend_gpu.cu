// Causal attention shaped for a GPU. It differs from the lesson's kernel in three ways.
//
// - A thread scores KEYS keys before it touches its running softmax. Their dot products do not wait
//   for each other, and the sums shrink once for all of them.
// - Everything moves as float4s, and the tiles are half as large, so more blocks fit on a
//   multiprocessor.
// - The last queries see most keys, so their blocks start first, and the short ones fill the gaps
//   at the end.
//
// The host defines GROUP_SIZE, a multiple of TILE; KEYS, which divides TILE; and HEAD_SIZE.
#include <float.h>
#include <math.h>

#define TILE 32
#define VECTORS (HEAD_SIZE / 4)

__device__ float4 operator*(float4 a, float b) { return {a.x * b, a.y * b, a.z * b, a.w * b}; }
__device__ float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

__device__ float add_dot(float sum, float4 a, float4 b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

__global__ void attend_gpu(const float4* __restrict__ q, const float4* __restrict__ k,
                           const float4* __restrict__ v, float4* __restrict__ o, unsigned tokens,
                           float scale) {
  __shared__ float4 k_tile[TILE * VECTORS];
  __shared__ float4 v_tile[TILE * VECTORS];
  const unsigned t = threadIdx.x;
  const unsigned before = blockIdx.x * tokens;
  const unsigned first_query = (gridDim.y - 1 - blockIdx.y) * GROUP_SIZE;
  // Spare threads repeat the last query, and spare keys the last key, so no load needs a guard.
  const unsigned query = min(first_query + t, tokens - 1);

  float4 own[VECTORS];
  float4 blended[VECTORS];
#pragma unroll
  for (unsigned d = 0; d < VECTORS; ++d) {
    own[d] = q[(before + query) * VECTORS + d] * scale;
    blended[d] = {};
  }
  float largest = -FLT_MAX;
  float sum = 0.0f;

  for (unsigned start = 0; start < min(first_query + GROUP_SIZE, tokens); start += TILE) {
#pragma unroll
    for (unsigned i = 0; i < TILE * VECTORS; i += GROUP_SIZE) {
      const unsigned key = min(start + (i + t) / VECTORS, tokens - 1);
      k_tile[i + t] = k[(before + key) * VECTORS + t % VECTORS];
      v_tile[i + t] = v[(before + key) * VECTORS + t % VECTORS];
    }
    __syncthreads();

    for (unsigned first = 0; first < TILE && start + first <= query; first += KEYS) {
      float scores[KEYS];
      float raised = largest;
#pragma unroll
      for (unsigned j = 0; j < KEYS; ++j) {
        float score = 0.0f;
#pragma unroll
        for (unsigned d = 0; d < VECTORS; ++d)
          score = add_dot(score, own[d], k_tile[(first + j) * VECTORS + d]);
        scores[j] = start + first + j <= query ? score : -INFINITY;
        raised = fmaxf(raised, scores[j]);
      }

      const float shrink = __expf(largest - raised);
      largest = raised;
      sum *= shrink;
#pragma unroll
      for (unsigned d = 0; d < VECTORS; ++d) blended[d] = blended[d] * shrink;
#pragma unroll
      for (unsigned j = 0; j < KEYS; ++j) {
        const float weight = __expf(scores[j] - largest);
        sum += weight;
#pragma unroll
        for (unsigned d = 0; d < VECTORS; ++d)
          blended[d] = blended[d] + v_tile[(first + j) * VECTORS + d] * weight;
      }
    }
    __syncthreads();
  }

  if (first_query + t < tokens) {
#pragma unroll
    for (unsigned d = 0; d < VECTORS; ++d)
      o[(before + first_query + t) * VECTORS + d] = blended[d] * (1.0f / sum);
  }
}
