#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Boxes { vec4 boxes[]; };
void main() {
  uint i = gl_LocalInvocationIndex / 2u;
  if (gl_LocalInvocationIndex % 2u == 0u) boxes[i].xy = vec2(i);
  else boxes[i].zw = vec2(i + 1u);
}
// launch: --groups 1 --group-size 16 --arg f32[32]
// expect: clean
// result: 0 0 0 1 1 1 1 2 2
