#version 450
// GLSL's trigonometry, where Vulkan allows an absolute error of 2^-11.
// launch: --groups 2 --group-size 32 --arg f32[128]:random --arg f32[12288]:zeros
// tolerance: 1e-3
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

#define TRIGONOMETRY(T)                                                \
  {                                                                    \
    T x = T(four(0)) * 2 - 1, y = T(four(1)) * 6 - 3;                  \
    PUT(sin(y)); PUT(cos(y)); PUT(tan(x)); PUT(asin(x)); PUT(acos(x)); \
    PUT(atan(y)); PUT(atan(y, x)); PUT(atan(y, x - x));                \
  }

void main() {
  TRIGONOMETRY(float) TRIGONOMETRY(vec2) TRIGONOMETRY(vec4)
}
