#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
layout(push_constant) uniform P { uint n; };
void main() {
  if (gl_GlobalInvocationID.x < n) b[gl_GlobalInvocationID.x] = a[gl_GlobalInvocationID.x];
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota --arg u32=8
// expect: bad-launch 2,4
