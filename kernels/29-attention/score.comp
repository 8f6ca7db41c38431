#version 450
// Stores every query's score for every key of its head. q and k are heads x tokens x HEAD_SIZE, and
// `scores` is heads x tokens x tokens. The host defines HEAD_SIZE.

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Q { float q[]; };
layout(std430, binding = 1) readonly buffer K { float k[]; };
layout(std430, binding = 2) buffer Scores { float scores[]; };
layout(push_constant) uniform Arguments { uint tokens; float scale; };

#define INFINITY uintBitsToFloat(0x7f800000u)

void main() {
  const uint key = gl_GlobalInvocationID.x;
  const uint query = gl_GlobalInvocationID.y;
  // The rows of q, k and `scores` that belong to earlier heads.
  const uint before = gl_WorkGroupID.z * tokens;

  // TODO: store `scale` times the dot product of this query and this key, or -INFINITY if the key
  // comes after the query.
}
