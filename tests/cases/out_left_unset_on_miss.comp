#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { float roots[]; };

bool solve(float b, float c, out vec2 x) {
  float disc = b * b - c;
  if (disc < 0.0) return false;
  x = -b + vec2(-1, 1) * sqrt(disc);
  return true;
}
void main() {
  vec2 x;
  float b = -float(gl_LocalInvocationIndex);
  roots[gl_LocalInvocationIndex] = solve(b, 9.0, x) ? x.y : -1.0;
}
// launch: --groups 1 --group-size 16 --arg f32[16]
// expect: clean
// result: 0 -1 -1 -1 3 6.6457513 9
