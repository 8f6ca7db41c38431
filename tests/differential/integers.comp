#version 450
// GLSL's operators and functions on 32-bit integers, and its packing functions.
// launch: --groups 4 --group-size 32 --arg u32[192]:random --arg u32[81920]:zeros
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

const uint kSlots = 160;
uint next = gl_GlobalInvocationID.x * kSlots;
uvec4 widen(uint x) { return uvec4(x, 0, 0, 0); }
uvec4 widen(uvec2 x) { return uvec4(x, 0, 0); }
uvec4 widen(uvec3 x) { return uvec4(x, 0); }
uvec4 widen(uvec4 x) { return x; }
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

#define INTEGERS(T, U)                                                                    \
  {                                                                                       \
    T x = T(operand(0)), y = T(operand(1)), z = T(operand(2));                            \
    U by = U(operand(3)) % 32;                                                            \
    T divisor = y >> 20 << 2 | 2;                                                         \
    int offset = int(operand(4).x % 32), count = int(operand(5).y % (33 - offset));       \
    PUT(U(x + y)); PUT(U(x - y)); PUT(U(x * y)); PUT(U(-x)); PUT(U(~x));                  \
    PUT(U(x & y)); PUT(U(x | y)); PUT(U(x ^ y)); PUT(U(x << by));                         \
    PUT(U(x >> by)); PUT(U(x / divisor)); PUT(U(min(x, y))); PUT(U(max(x, y)));           \
    PUT(U(clamp(x, min(y, z), max(y, z)))); PUT(U((x & 0x7FFFFFFF) % (divisor & 0xFFF))); \
    PUT(U(bitfieldReverse(x))); PUT(U(bitCount(x))); PUT(U(findLSB(x)));                  \
    PUT(U(findMSB(x))); PUT(U(bitfieldExtract(x, offset, count)));                        \
    PUT(U(bitfieldInsert(x, y, offset, count)));                                          \
  }

#define EXTENDED(I, U)                                                                          \
  {                                                                                             \
    U x = U(operand(0)), y = U(operand(1)), high, low;                                          \
    I signed_high, signed_low;                                                                  \
    PUT(uaddCarry(x, y, high)); PUT(high); PUT(usubBorrow(x, y, high)); PUT(high);              \
    PUT(U(abs(I(x)))); PUT(U(sign(I(x))));                                                      \
    umulExtended(x, y, high, low); PUT(high); PUT(low);                                         \
    imulExtended(I(x), I(y), signed_high, signed_low); PUT(U(signed_high)); PUT(U(signed_low)); \
  }

#define COMPARE(T)                                                     \
  {                                                                    \
    T x = T(operand(0)), y = T(operand(1));                            \
    PUT(uvec4(lessThan(x, y))); PUT(uvec4(lessThanEqual(x, y)));       \
    PUT(uvec4(greaterThan(x, y))); PUT(uvec4(greaterThanEqual(x, y))); \
    PUT(uvec4(equal(x, y))); PUT(uvec4(notEqual(x, y)));               \
    PUT(floatBitsToUint(vec4(x)));                                     \
  }

void main() {
  INTEGERS(int, uint) INTEGERS(uint, uint) INTEGERS(ivec3, uvec3) INTEGERS(uvec4, uvec4)
  EXTENDED(int, uint) EXTENDED(ivec4, uvec4)
  COMPARE(ivec4) COMPARE(uvec4)
  bvec4 p = bvec4(operand(0) & 1u), q = bvec4(operand(1) & 2u);
  PUT(uvec4(p.x && q.x, p.y || q.y, p.z ^^ q.z, !p.w)); PUT(uvec4(equal(p, q)));

  uvec4 bits = operand(2);
  vec4 v = vec4(ivec4(bits) >> 21) / 1024 * 1.25;
  PUT(packUnorm4x8(v)); PUT(packSnorm4x8(v)); PUT(packUnorm2x16(v.xy));
  PUT(packSnorm2x16(v.zw)); PUT(packHalf2x16(vec2(ivec2(bits) >> 21) / 64));
  PUT(uvec4(round(unpackUnorm4x8(bits.x) * 255)));
  PUT(uvec4(round(unpackSnorm4x8(bits.y) * 127) + 200));
  PUT(uvec2(round(unpackUnorm2x16(bits.z) * 65535)));
  PUT(uvec2(round(unpackSnorm2x16(bits.w) * 32767) + 40000));
  PUT(floatBitsToUint(unpackHalf2x16(bits.x & 0xBFFFBFFFu | 0x04000400u)));
}
