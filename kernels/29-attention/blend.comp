#version 450
// Blends the rows of v, weighted by the softmax of a row of `scores`. Each invocation makes one
// element of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.

layout(local_size_x = HEAD_SIZE, local_size_y = 4) in;

layout(std430, binding = 0) readonly buffer Scores { float scores[]; };
layout(std430, binding = 1) readonly buffer V { float v[]; };
layout(std430, binding = 2) buffer O { float o[]; };
layout(push_constant) uniform Arguments { uint tokens; };

const float FLT_MAX = 3.402823466e38;

void main() {
  const uint d = gl_LocalInvocationID.x;
  const uint query = gl_GlobalInvocationID.y;
  // The rows of `scores`, v and o that belong to earlier heads.
  const uint before = gl_WorkGroupID.z * tokens;

  // TODO: go once along this query's row of scores, and keep the largest score, the sum of the
  // weights, and the weighted sum of element d of the values.
  // TODO: store the second sum divided by the first.
}
