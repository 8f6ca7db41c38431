#version 450
// Causal attention that stores no score. A workgroup takes TILE queries of one head, an invocation
// each. q, k, v and o are heads x tokens x HEAD_SIZE. The host defines TILE and HEAD_SIZE.

layout(local_size_x = TILE) in;

layout(std430, binding = 0) readonly buffer Q { float q[]; };
layout(std430, binding = 1) readonly buffer K { float k[]; };
layout(std430, binding = 2) readonly buffer V { float v[]; };
layout(std430, binding = 3) buffer O { float o[]; };
layout(push_constant) uniform Arguments { uint tokens; float scale; };

shared float k_tile[TILE][HEAD_SIZE];
shared float v_tile[TILE][HEAD_SIZE];

const float FLT_MAX = 3.402823466e38;

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first_query = gl_WorkGroupID.x * TILE;
  const uint query = first_query + t;
  // The rows of each array that belong to earlier heads.
  const uint before = gl_WorkGroupID.y * tokens;

  // This invocation's query, scaled once for all its scores, and its running softmax.
  float own[HEAD_SIZE];
  float blended[HEAD_SIZE];
  for (uint d = 0; d < HEAD_SIZE; ++d) {
    own[d] = query < tokens ? q[(before + query) * HEAD_SIZE + d] * scale : 0.0;
    blended[d] = 0.0;
  }
  float largest = -FLT_MAX;
  float sum = 0.0;

  // Later tiles are masked for the whole workgroup, so they are never loaded.
  for (uint start = 0; start <= first_query; start += TILE) {
    // A tile is one run of memory, so neighbouring invocations take neighbouring floats.
    for (uint i = t; i < TILE * HEAD_SIZE; i += TILE) {
      const uint j = i / HEAD_SIZE;
      const uint d = i % HEAD_SIZE;
      const bool exists = start + j < tokens;
      k_tile[j][d] = exists ? k[(before + start + j) * HEAD_SIZE + d] : 0.0;
      v_tile[j][d] = exists ? v[(before + start + j) * HEAD_SIZE + d] : 0.0;
    }
    barrier();

    for (uint j = 0; j < TILE && start + j <= query; ++j) {
      float score = 0.0;
      for (uint d = 0; d < HEAD_SIZE; ++d) score += own[d] * k_tile[j][d];
      const float raised = max(largest, score);
      const float shrink = exp(largest - raised);
      const float weight = exp(score - raised);
      sum = sum * shrink + weight;
      for (uint d = 0; d < HEAD_SIZE; ++d) blended[d] = blended[d] * shrink + weight * v_tile[j][d];
      largest = raised;
    }
    barrier();  // The tiles may be overwritten.
  }

  if (query < tokens) {
    for (uint d = 0; d < HEAD_SIZE; ++d) o[(before + query) * HEAD_SIZE + d] = blended[d] / sum;
  }
}
