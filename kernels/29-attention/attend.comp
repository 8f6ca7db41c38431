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

  // TODO: for each tile of keys that any of the workgroup's queries may see:
  //   - fill k_tile and v_tile together, and wait;
  //   - fold each key that this query may see into largest, sum and blended;
  //   - wait again.
  // TODO: store this query's row of o.
}
