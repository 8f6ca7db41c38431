#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { uint pixels[]; };
void main() {
  vec4 colour;
  colour.rg = vec2(gl_LocalInvocationID.x) / 16.0;
  colour.b = 0.5;
  pixels[gl_LocalInvocationIndex] = packUnorm4x8(colour);
}
// launch: --groups 1 --group-size 16 --arg u32[16]
// expect: uninitialized 8
