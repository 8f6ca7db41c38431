// Causal attention shaped for a GPU. It differs from the lesson's kernel in three ways.
//
// - A work-item scores KEYS keys before it touches its running softmax. Their dot products do not
//   wait for each other, and the sums shrink once for all of them.
// - Everything moves as float4s, and the tiles are half as large, so more work-groups fit on a
//   multiprocessor.
// - The last queries see most keys, so their work-groups start first, and the short ones fill the
//   gaps at the end.
//
// The host defines GROUP_SIZE, a multiple of TILE; KEYS, which divides TILE; and HEAD_SIZE.

#define TILE 32
#define VECTORS (HEAD_SIZE / 4)

float add_dot(float sum, float4 a, float4 b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

__kernel void attend_gpu(__global const float4* restrict q, __global const float4* restrict k,
                         __global const float4* restrict v, __global float4* restrict o,
                         uint tokens, float scale) {
  __local float4 k_tile[TILE * VECTORS];
  __local float4 v_tile[TILE * VECTORS];
  const uint t = get_local_id(0);
  const uint before = get_group_id(0) * tokens;
  const uint first_query = (get_num_groups(1) - 1 - get_group_id(1)) * GROUP_SIZE;
  // Spare work-items repeat the last query, and spare keys the last key, so no load needs a guard.
  const uint query = min(first_query + t, tokens - 1);

  float4 own[VECTORS];
  float4 blended[VECTORS];
#pragma unroll
  for (uint d = 0; d < VECTORS; ++d) {
    own[d] = q[(before + query) * VECTORS + d] * scale;
    blended[d] = 0.0f;
  }
  float largest = -FLT_MAX;
  float sum = 0.0f;

  for (uint start = 0; start < min(first_query + GROUP_SIZE, tokens); start += TILE) {
#pragma unroll
    for (uint i = 0; i < TILE * VECTORS; i += GROUP_SIZE) {
      const uint key = min(start + (i + t) / VECTORS, tokens - 1);
      k_tile[i + t] = k[(before + key) * VECTORS + t % VECTORS];
      v_tile[i + t] = v[(before + key) * VECTORS + t % VECTORS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint first = 0; first < TILE && start + first <= query; first += KEYS) {
      float scores[KEYS];
      float raised = largest;
#pragma unroll
      for (uint j = 0; j < KEYS; ++j) {
        float score = 0.0f;
#pragma unroll
        for (uint d = 0; d < VECTORS; ++d)
          score = add_dot(score, own[d], k_tile[(first + j) * VECTORS + d]);
        scores[j] = start + first + j <= query ? score : -INFINITY;
        raised = fmax(raised, scores[j]);
      }

      const float shrink = exp(largest - raised);
      largest = raised;
      sum *= shrink;
#pragma unroll
      for (uint d = 0; d < VECTORS; ++d) blended[d] = blended[d] * shrink;
#pragma unroll
      for (uint j = 0; j < KEYS; ++j) {
        const float weight = exp(scores[j] - largest);
        sum += weight;
#pragma unroll
        for (uint d = 0; d < VECTORS; ++d)
          blended[d] = blended[d] + v_tile[(first + j) * VECTORS + d] * weight;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (first_query + t < tokens) {
#pragma unroll
    for (uint d = 0; d < VECTORS; ++d)
      o[(before + first_query + t) * VECTORS + d] = blended[d] * (1.0f / sum);
  }
}
