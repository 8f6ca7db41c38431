#version 450
// GLSL's common, geometric and relational functions on doubles.
// launch: --groups 2 --group-size 32 --arg f32[128]:random --arg f64[40960]:zeros
// tolerance: 1e-14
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

// Odd invocations take multiples of a half, to meet whole numbers and equal operands.
// roundEven's ties are in cases/builtins_rounding.comp: without AVX-512, lavapipe gets them wrong.
#define COMMON(T, S, Ints, Bools)                                                         \
  {                                                                                       \
    T x = T(four(0)) * 8 - 4, y = T(four(1)) * 8 - 4, t = T(four(2)), whole;              \
    if (gl_GlobalInvocationID.x % 2 == 1) { x = floor(x * 2) / 2; y = floor(y * 2) / 2; } \
    S s = four(3).x;                                                                      \
    Ints power;                                                                           \
    PUT(x + y); PUT(x - y); PUT(x * y); PUT(x / (t + 1)); PUT(-x);                        \
    PUT(x * s); PUT(abs(x)); PUT(sign(x)); PUT(floor(x)); PUT(ceil(x));                   \
    PUT(trunc(x)); PUT(roundEven(x + 0.25)); PUT(round(t * 9)); PUT(fract(x));            \
    PUT(mod(x, floor(t * 3) + 1)); PUT(mod(x, -2)); PUT(min(x, y)); PUT(max(x, y));       \
    PUT(min(x, s)); PUT(clamp(x, y, y + t)); PUT(clamp(x, -s, s));                        \
    PUT(mix(x, y, t)); PUT(mix(x, y, s)); PUT(mix(x, y, Bools(floor(t * 2))));            \
    PUT(step(x, y)); PUT(step(s, y)); PUT(smoothstep(y, y + t + 1, x));                   \
    PUT(fma(x, y, t)); PUT(sqrt(t)); PUT(inversesqrt(t + 1)); PUT(modf(x, whole));        \
    PUT(whole); PUT(frexp(x, power)); PUT(T(power)); PUT(ldexp(x, Ints(y)));              \
    PUT(T(Ints(x))); PUT(T(isnan(x / floor(t * 2)))); PUT(T(isinf(x / floor(t * 2))));    \
    PUT(dot(x, t) / 4); PUT(length(x)); PUT(distance(x, y)); PUT(normalize(t + 1));       \
    PUT(faceforward(t, x, y)); PUT(reflect(x, t) / 16);                                   \
    PUT(refract(normalize(t - 2), normalize(t * t + 1), s));                              \
    PUT(refract(t / 4, T(0.25), S(3)));                                                   \
  }

void main() {
  COMMON(double, double, int, bool)
  COMMON(dvec2, double, ivec2, bvec2)
  COMMON(dvec4, double, ivec4, bvec4)
  dvec4 a = floor(four(0) * 3), b = floor(four(1) * 3);
  PUT(dvec4(lessThan(a, b))); PUT(dvec4(lessThanEqual(a, b))); PUT(dvec4(greaterThan(a, b)));
  PUT(dvec4(greaterThanEqual(a, b))); PUT(dvec4(equal(a, b))); PUT(dvec4(notEqual(a, b)));
  PUT(dvec4(a == b, a != b, any(equal(a, b)), all(not(equal(a, b)))));
  PUT(cross(dvec3(four(0)), dvec3(four(1))));
  PUT(dvec4(floatBitsToUint(vec4(dvec4(four(0)) / 3))));
  PUT(packDouble2x32(uvec2(four(0).x * 1e9, 0x40000000 + four(1).x * 1e6)));
  PUT(dvec2(unpackDouble2x32(double(four(0).x))));
  PUT(dvec4(uvec4(dvec4(four(0)) * 4e9LF)));
}
