#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { float nearest[]; };

void intersect(float x, out float t) {
  if (x < 8.0) t = 8.0 - x;
}
void main() {
  float t = 1e9;
  intersect(float(gl_LocalInvocationIndex), t);
  nearest[gl_LocalInvocationIndex] = min(t, 100.0);
}
// launch: --groups 1 --group-size 16 --arg f32[16]
// expect: uninitialized 10,11
