#version 450
// GLSL's atomics on 64-bit integers, and its minimum and maximum of floats.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Report { int report[]; };
layout(binding = 1) buffer Cells { int64_t whole; uint64_t bits; double wide; float real; };

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(condition) \
  if (!(condition) && atomicAdd(report[0], 1) == 0) report[1] = __LINE__

void main() {
  const int64_t big = 1L << 40;
  CHECK(atomicAdd(whole, big) == 0 && atomicMin(whole, -big) == big);
  CHECK(atomicMax(whole, 3L) == -big && atomicCompSwap(whole, big + 3, 0L) == 3);
  CHECK(atomicCompSwap(whole, 3L, big) == 3 && atomicExchange(whole, 1L) == big && whole == 1);
  CHECK(atomicMax(bits, ~0UL) == 0 && atomicMin(bits, 7UL << 40) == ~0UL);
  CHECK(atomicAnd(bits, 13UL << 40) == 7UL << 40 && atomicOr(bits, 1UL) == 5UL << 40);
  CHECK(atomicXor(bits, 5UL << 40) == (5UL << 40) + 1 && bits == 1);
  CHECK(atomicMin(real, -2.5) == 0 && atomicMax(real, -1.5) == -2.5 && real == -1.5);
  CHECK(atomicAdd(wide, 0.1LF) == 0 && atomicMax(wide, 0.3LF) == 0.1LF && wide == 0.3LF);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg u64[4]:zeros
// expect: clean
// result: 0 0 0
