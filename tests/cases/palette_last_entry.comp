#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { uint pixels[]; };
const vec3 palette[3] = vec3[](vec3(0), vec3(1, 0, 0), vec3(1, 1, 0));
vec3 ramp(float t) {
  float s = clamp(t, 0.0, 1.0) * 2.0;
  return mix(palette[int(s)], palette[int(s) + 1], fract(s));
}
void main() {
  pixels[gl_LocalInvocationIndex] = packUnorm4x8(vec4(ramp(gl_LocalInvocationIndex / 15.0), 1));
}
// launch: --groups 1 --group-size 16 --arg u32[16]
// expect: out-of-bounds 7
