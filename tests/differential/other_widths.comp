#version 450
// GLSL's 8-bit, 16-bit and 64-bit numbers.
// launch: --groups 4 --group-size 32 --arg u32[192]:random --arg u64[81920]:zeros
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { u64vec4 results[]; };

const uint kSlots = 160;
uint next = gl_GlobalInvocationID.x * kSlots;
u64vec4 widen(uint64_t x) { return u64vec4(x, 0, 0, 0); }
u64vec4 widen(u64vec2 x) { return u64vec4(x, 0, 0); }
u64vec4 widen(u64vec3 x) { return u64vec4(x, 0); }
u64vec4 widen(u64vec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

uint hash(uint x) {
  x = (x ^ x >> 16) * 0x7FEB352Du;
  x = (x ^ x >> 15) * 0x846CA68Bu;
  return x ^ x >> 16;
}

// The k-th operand: 0, 1, -1, an end of the signed range, or random.
uvec4 operand(uint k) {
  const uint edges[5] = uint[](0u, 1u, ~0u, 0x80000000u, 0x7FFFFFFFu);
  uint id = gl_GlobalInvocationID.x;
  uvec4 made;
  for (uint i = 0; i < 4; ++i) {
    uint which = ((id >> 3 * (k % 2)) + i) % 8;
    uint bits = hash(inputs[id + i] + 977 * id + 31 * k + i);
    made[i] = which < 5 ? edges[which] : which == 5 ? bits >> id % 32 : bits;
  }
  return made;
}

u64vec4 wide(uint k) { return u64vec4(operand(k)) << 32 | u64vec4(operand(k + 2).xxzy); }

#define INTEGERS(T, U, bits)                                                          \
  {                                                                                   \
    T x = T(wide(0)), y = T(wide(1)), z = T(wide(4));                                 \
    T by = T(operand(3) % bits), divisor = y >> T(4) << T(2) | T(2);                  \
    PUT(U(x + y)); PUT(U(x - y)); PUT(U(x * y)); PUT(U(-x)); PUT(U(~x));              \
    PUT(U(x & y)); PUT(U(x | y)); PUT(U(x ^ y)); PUT(U(x << by));                     \
    PUT(U(x >> by)); PUT(U(x / divisor)); PUT(U(min(x, y))); PUT(U(max(x, y)));       \
    PUT(U(clamp(x, min(y, z), max(y, z)))); PUT(U((x & T(127)) % (divisor & T(15)))); \
  }

void main() {
  INTEGERS(int64_t, uint64_t, 64) INTEGERS(u64vec3, u64vec3, 64) INTEGERS(i64vec2, u64vec2, 64)
  INTEGERS(int16_t, uint64_t, 16) INTEGERS(u16vec4, u64vec4, 16)
  INTEGERS(i8vec4, u64vec4, 8) INTEGERS(uint8_t, uint64_t, 8)
  u64vec4 x = wide(0), y = wide(1);
  PUT(u64vec4(lessThan(x, y))); PUT(u64vec4(lessThan(i64vec4(x), i64vec4(y))));
  PUT(u64vec4(abs(i64vec4(x)))); PUT(u64vec4(sign(i64vec4(x))));
  PUT(doubleBitsToUint64(dvec4(x))); PUT(doubleBitsToUint64(dvec4(i64vec4(x))));
  PUT(u64vec4(floatBitsToUint(vec4(x))));
  PUT(u64vec4(i64vec4(dvec4(i64vec4(x) >> 12) / 4)));
  PUT(u64vec4(dvec4(x >> 12) * 4096)); PUT(packUint2x32(operand(0).xy));
  PUT(u64vec2(unpackUint2x32(x.x))); PUT(u64vec4(unpack8(operand(1).x)));
  PUT(uint64_t(pack32(u16vec2(x))));

  // Small enough for every result to be exact.
  f16vec4 h = f16vec4(ivec4(operand(0)) >> 27) / 4.0hf, g = f16vec4(operand(1) >> 29);
  PUT(u64vec4(vec4(h + g) * 4 + 999)); PUT(u64vec4(vec4(h * g) * 4 + 999));
  PUT(u64vec4(vec4(floor(h)) * 4 + 999)); PUT(u64vec4(vec4(abs(h)) * 4 + 999));
  PUT(u64vec4(vec4(max(h, g)) * 4 + 999)); PUT(u64vec4(vec4(fract(h)) * 4 + 999));
}
