#version 450
// GLSL's exponentials and the functions that are made from them.
// launch: --groups 2 --group-size 32 --arg f32[128]:random --arg f32[12288]:zeros
// tolerance: 5e-6
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

const uint kSlots = 48;
uint next = gl_GlobalInvocationID.x * kSlots;
vec4 widen(float x) { return vec4(x, 0, 0, 0); }
vec4 widen(vec2 x) { return vec4(x, 0, 0); }
vec4 widen(vec3 x) { return vec4(x, 0); }
vec4 widen(vec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

vec4 four(uint k) {
  uint at = gl_GlobalInvocationID.x + 4 * k;
  return vec4(inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]);
}

#define EXPONENTIALS(T)                                                          \
  {                                                                              \
    T x = T(four(0)) * 8 - 4, y = T(four(1)) * 4 + 0.1;                          \
    PUT(exp(x)); PUT(exp2(x)); PUT(log(y)); PUT(log2(y)); PUT(pow(y, x));        \
    PUT(sqrt(y)); PUT(inversesqrt(y)); PUT(sinh(x)); PUT(cosh(x)); PUT(tanh(x)); \
    PUT(asinh(x)); PUT(acosh(y + 1)); PUT(atanh(x / 5)); PUT(radians(x));        \
    PUT(degrees(x));                                                             \
  }

void main() {
  EXPONENTIALS(float) EXPONENTIALS(vec3) EXPONENTIALS(vec4)
}
