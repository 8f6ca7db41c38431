#version 450
// The simplest shader that moves bytes: MIX 0 reads x, 1 copies it to y, and 2 updates y in place.
// A workgroup takes CHUNK vectors, and each of its invocations keeps four loads under way.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) readonly restrict buffer X { VECTOR x[]; };
layout(std430, binding = 1) restrict buffer Y { VECTOR y[]; };

void main() {
  const uint first = gl_WorkGroupID.x * CHUNK;
  VECTOR seen = VECTOR(0);
  for (uint v = first + gl_LocalInvocationID.x; v < first + CHUNK / 4; v += GROUP_SIZE) {
    for (uint quarter = 0; quarter < 4; ++quarter) {
      const uint i = v + quarter * (CHUNK / 4);
      if (MIX == 0) seen |= x[i];
      if (MIX == 1) y[i] = x[i];
      if (MIX == 2) y[i] ^= x[i];
    }
  }
  // The host fills x with another value, but the compiler cannot know that.
  if (MIX == 0 && (seen.x | seen.y | seen.z | seen.w) == 0x12345678u) y[first] = seen;
}
