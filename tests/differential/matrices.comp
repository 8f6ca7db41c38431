#version 450
// GLSL's matrix operations.
// launch: --groups 1 --group-size 32 --arg f32[96]:random --arg f64[20480]:zeros
// tolerance: 2e-6
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Results { dvec4 results[]; };

const uint kSlots = 160;
uint next = gl_GlobalInvocationID.x * kSlots;
dvec4 widen(double x) { return dvec4(x, 0, 0, 0); }
dvec4 widen(dvec2 x) { return dvec4(x, 0, 0); }
dvec4 widen(dvec3 x) { return dvec4(x, 0); }
dvec4 widen(dvec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

vec4 four(uint k) {
  uint at = gl_GlobalInvocationID.x + 4 * k;
  return vec4(inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]);
}

mat4 matrix(uint k) { return mat4(four(k), four(k + 1), four(k + 2), four(k + 3)); }

#define SQUARE(M, V, last)                                                          \
  {                                                                                 \
    M a = M(matrix(0)) / 4 + M(1), b = M(matrix(4));                                \
    V v = V(four(8));                                                               \
    PUT(determinant(a)); PUT(inverse(a)[0]); PUT(inverse(a)[1]);                    \
    PUT(inverse(a)[last]); PUT(a * v); PUT(v * a); PUT((a * b)[last]);              \
    PUT((a * v.x)[1]); PUT((a - b)[0]); PUT((b / a[0][0])[1]); PUT((-a)[0]);        \
    PUT(transpose(a)[last]); PUT(matrixCompMult(a, b)[1]);                          \
    PUT(outerProduct(v, a[0])[last]); PUT(a[gl_GlobalInvocationID.x % (last + 1)]); \
    PUT(V(a == b));                                                                 \
  }

#define OBLONG(M, Turned, Column, Row)                                    \
  {                                                                       \
    M a = M(matrix(0));                                                   \
    Turned b = Turned(matrix(4));                                         \
    PUT(a * Row(four(8))); PUT(Column(four(9)) * a); PUT((a * b)[1]);     \
    PUT((b * a)[1]); PUT(transpose(a)[1]);                                \
    PUT(outerProduct(Column(four(8)), Row(four(9)))[1]); PUT(mat4(a)[3]); \
  }

void main() {
  SQUARE(mat2, vec2, 1) SQUARE(mat3, vec3, 2) SQUARE(mat4, vec4, 3)
  SQUARE(dmat2, dvec2, 1) SQUARE(dmat3, dvec3, 2) SQUARE(dmat4, dvec4, 3)
  OBLONG(mat2x3, mat3x2, vec3, vec2) OBLONG(mat4x2, mat2x4, vec2, vec4)
  OBLONG(mat3x4, mat4x3, vec4, vec3) OBLONG(dmat4x3, dmat3x4, dvec3, dvec4)
}
