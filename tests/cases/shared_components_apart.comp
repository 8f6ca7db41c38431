#version 450
#extension GL_EXT_debug_printf : enable
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0) buffer Out { double r[]; };
shared vec4 rows[2];
void main() {
  uvec2 l = gl_LocalInvocationID.xy;
  rows[l.y][l.x] = float(l.x + 4u * l.y);
  barrier();
  mat2 m = inverse(mat2(rows[l.y]));
  int e;
  float whole, part = modf(frexp(12.0, e) * 10.0, whole);
  if (l == uvec2(0)) debugPrintfEXT("m = %f", m[0][0]);
  r[gl_LocalInvocationIndex] = double(m[l.x / 2u][l.x % 2u]) + e + whole + part;
}
// launch: --groups 1 --group-size 4,2 --arg f64[8]
// expect: clean
// result: 0 10 12 12.5 11.5 8 14 14.5 9.5
