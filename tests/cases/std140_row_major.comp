#version 450
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Params {
  float weights[2];
  layout(row_major) mat2x3 m;
  vec3 offset;
  float gain;
  mat2 turn;
} u;
layout(std430, binding = 1) buffer Out { float r[]; };

void main() {
  vec3 v = u.m * vec2(1, 2);
  r[0] = u.weights[1];
  for (int i = 0; i < 3; ++i) r[1 + i] = v[i];
  r[4] = u.m[1][2];
  r[5] = u.gain + u.offset.z;
  r[6] = determinant(u.turn);
  r[7] = transpose(u.turn)[0].y;
}
// launch: --groups 1 --group-size 1 --arg f32[32]:iota --arg f32[8]
// expect: clean
// result: 1 4 26 38 50 17 45 -4 28
