#version 450
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Sizes { uvec2 sizes[]; };
layout(binding = 1) writeonly buffer Buckets { uvec2 buckets[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  buckets[i] = uvec2(977u) % sizes[i];
}
// launch: --groups 1 --group-size 32 --arg u32[64]:iota --arg u32[64]
// expect: division-by-zero 8
// says: 977 % 0
// repair: % sizes[i] => % max(sizes[i], 1u)
