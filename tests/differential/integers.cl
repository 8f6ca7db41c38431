// OpenCL C's integer functions, on every type.
// launch: --groups 16 --group-size 32 --arg u32[576]:random --arg u64[460800]:zeros
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 900
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)
#define WIDEN(n, x) PUT(n, convert_ulong##n(x))

ulong hash(ulong x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9UL;
  x = (x ^ x >> 27) * 0x94D049BB133111EBUL;
  return x ^ x >> 31;
}

// One of 0, 1, -1 and the two ends of a signed number of this many bits, or else random.
ulong pick(uint which, ulong seed, uint bits) {
  const ulong top = 1UL << (bits - 1);
  const ulong edges[5] = {0, 1, ~0UL, top, top - 1};
  return which % 8 < 5 ? edges[which % 8] : hash(seed) >> (which % 8 == 5 ? seed % 64 : 0);
}

#define OPERANDS(T, n)                                                                    \
  T raw[12];                                                                              \
  for (int i = 0; i < 12; ++i) {                                                          \
    raw[i] = pick((id >> 3 * (i / 4)) + i % 4, id * 977 + in[id + i] + i, 8 * sizeof(T)); \
  }                                                                                       \
  const T##n x = vload##n(0, raw), y = vload##n(0, raw + 4), z = vload##n(0, raw + 8);

#define INTEGERS(T, n)                                                                            \
  {                                                                                               \
    OPERANDS(T, n)                                                                                \
    WIDEN(n, abs(x)); WIDEN(n, clz(x)); WIDEN(n, popcount(x)); WIDEN(n, abs_diff(x, y));          \
    WIDEN(n, add_sat(x, y)); WIDEN(n, sub_sat(x, y));                                             \
    WIDEN(n, hadd(x, y)); WIDEN(n, rhadd(x, y));                                                  \
    WIDEN(n, max(x, y)); WIDEN(n, min(x, y)); WIDEN(n, max(x, raw[4])); WIDEN(n, min(x, raw[4])); \
    WIDEN(n, mul_hi(x, y)); WIDEN(n, rotate(x, y)); WIDEN(n, mad_hi(x, y, z));                    \
    WIDEN(n, mad_sat(x, y, z)); WIDEN(n, clamp(x, min(y, z), max(y, z)));                         \
    WIDEN(n, clamp(x, (T)3, (T)99)); WIDEN(n, bitselect(x, y, z)); WIDEN(n, select(x, y, z));     \
    WIDEN(n, x << y); WIDEN(n, x >> y);                                                           \
  }

#define HALVES(T, n)                                                                        \
  {                                                                                         \
    OPERANDS(T, n)                                                                          \
    WIDEN(n, upsample(x, as_u##T##n(y))); WIDEN(n, upsample(as_u##T##n(x), as_u##T##n(y))); \
  }

#define VOTES(T, n) \
  { OPERANDS(T, n) PUT(, any(x)); PUT(, all(y)); }

#define NARROW(T, n) \
  { OPERANDS(T, n) WIDEN(n, mul24(x >> 8, y >> 25)); WIDEN(n, mad24(x >> 25, y >> 8, z / 2)); }

__kernel void integers(__global const uint* in, __global ulong* out) {
  const uint id = get_global_id(0);
  __global ulong* next = out + id * SLOTS;
  INTEGERS(char, ) INTEGERS(uchar, ) INTEGERS(short, ) INTEGERS(ushort, )
  INTEGERS(int, ) INTEGERS(uint, ) INTEGERS(long, ) INTEGERS(ulong, )
  INTEGERS(char, 4) INTEGERS(uchar, 3) INTEGERS(short, 2) INTEGERS(ushort, 4)
  INTEGERS(int, 3) INTEGERS(uint, 4) INTEGERS(long, 2) INTEGERS(ulong, 3)
  HALVES(char, ) HALVES(short, ) HALVES(int, ) HALVES(char, 4) HALVES(short, 3) HALVES(int, 2)
  VOTES(char, 4) VOTES(short, 3) VOTES(int, ) VOTES(int, 2) VOTES(long, 4)
  NARROW(int, ) NARROW(uint, ) NARROW(int, 4) NARROW(uint, 3)
}
