#version 450
#extension GL_EXT_control_flow_attributes : require
// Causal attention shaped for a GPU. It differs from the lesson's kernel in three ways.
//
// - An invocation scores KEYS keys before it touches its running softmax. Their dot products do not
//   wait for each other, and the sums shrink once for all of them.
// - Everything moves as float4s, and the tiles are half as large, so more workgroups fit on a
//   multiprocessor.
// - The last queries see most keys, so their workgroups start first, and the short ones fill the
//   gaps at the end.
//
// The host defines GROUP_SIZE, a multiple of TILE; KEYS, which divides TILE; and HEAD_SIZE.

#define TILE 32
#define VECTORS (HEAD_SIZE / 4)

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) restrict readonly buffer Q { vec4 q[]; };
layout(std430, binding = 1) restrict readonly buffer K { vec4 k[]; };
layout(std430, binding = 2) restrict readonly buffer V { vec4 v[]; };
layout(std430, binding = 3) restrict buffer O { vec4 o[]; };
layout(push_constant) uniform Arguments { uint tokens; float scale; };

shared vec4 k_tile[TILE * VECTORS];
shared vec4 v_tile[TILE * VECTORS];

const float FLT_MAX = 3.402823466e38;
#define INFINITY uintBitsToFloat(0x7f800000u)

float add_dot(float sum, vec4 a, vec4 b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint before = gl_WorkGroupID.x * tokens;
  const uint first_query = (gl_NumWorkGroups.y - 1 - gl_WorkGroupID.y) * GROUP_SIZE;
  // Spare invocations repeat the last query, and spare keys the last key, so no load needs a guard.
  const uint query = min(first_query + t, tokens - 1);

  vec4 own[VECTORS];
  vec4 blended[VECTORS];
  [[unroll]] for (uint d = 0; d < VECTORS; ++d) {
    own[d] = q[(before + query) * VECTORS + d] * scale;
    blended[d] = vec4(0.0);
  }
  float largest = -FLT_MAX;
  float sum = 0.0;

  for (uint start = 0; start < min(first_query + GROUP_SIZE, tokens); start += TILE) {
    [[unroll]] for (uint i = 0; i < TILE * VECTORS; i += GROUP_SIZE) {
      const uint key = min(start + (i + t) / VECTORS, tokens - 1);
      k_tile[i + t] = k[(before + key) * VECTORS + t % VECTORS];
      v_tile[i + t] = v[(before + key) * VECTORS + t % VECTORS];
    }
    barrier();

    for (uint first = 0; first < TILE && start + first <= query; first += KEYS) {
      float scores[KEYS];
      float raised = largest;
      [[unroll]] for (uint j = 0; j < KEYS; ++j) {
        float score = 0.0;
        [[unroll]] for (uint d = 0; d < VECTORS; ++d)
          score = add_dot(score, own[d], k_tile[(first + j) * VECTORS + d]);
        scores[j] = start + first + j <= query ? score : -INFINITY;
        raised = max(raised, scores[j]);
      }

      const float shrink = exp(largest - raised);
      largest = raised;
      sum *= shrink;
      [[unroll]] for (uint d = 0; d < VECTORS; ++d)
        blended[d] = blended[d] * shrink;
      [[unroll]] for (uint j = 0; j < KEYS; ++j) {
        const float weight = exp(scores[j] - largest);
        sum += weight;
        [[unroll]] for (uint d = 0; d < VECTORS; ++d)
          blended[d] = blended[d] + v_tile[(first + j) * VECTORS + d] * weight;
      }
    }
    barrier();
  }

  if (first_query + t < tokens) {
    [[unroll]] for (uint d = 0; d < VECTORS; ++d)
      o[(before + first_query + t) * VECTORS + d] = blended[d] * (1.0 / sum);
  }
}
