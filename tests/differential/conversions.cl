// OpenCL C's conversions, with every rounding and with saturation. Floats are compared as bits.
// launch: --groups 4 --group-size 32 --arg u32[192]:random --arg u64[115200]:zeros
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

__constant double edges[16] = {0.5, -0.5, 1.5, -2.5, 127.5, -128.5, 255.5, 65535.5,
                               0x1p31, -0x1p31, 0x1p32, 0x1p63, -0x1p63, 0x1p64, INFINITY,
                               0.0f / 0.0f};

#define ROUNDINGS(n, as, convert, x)                                                        \
  WIDEN(n, as(convert(x))); WIDEN(n, as(convert##_rte(x))); WIDEN(n, as(convert##_rtz(x))); \
  WIDEN(n, as(convert##_rtp(x))); WIDEN(n, as(convert##_rtn(x)));

#define SATURATED(n, x)                                                      \
  WIDEN(n, convert_char##n##_sat(x)); WIDEN(n, convert_uchar##n##_sat(x));   \
  WIDEN(n, convert_short##n##_sat(x)); WIDEN(n, convert_ushort##n##_sat(x)); \
  WIDEN(n, convert_int##n##_sat(x)); WIDEN(n, convert_uint##n##_sat(x));     \
  WIDEN(n, convert_long##n##_sat(x)); WIDEN(n, convert_ulong##n##_sat(x));

// libclc's _rtz and _rtn round up next to an integer type's maximum, so `inner` keeps clear of it.
#define FROM_INTEGER(T, n)                                                                   \
  {                                                                                          \
    T raw[4];                                                                                \
    for (int i = 0; i < 4; ++i) raw[i] = pick(id + i, id * 977 + in[id + i], 8 * sizeof(T)); \
    const T##n x = vload##n(0, raw), inner = x - (x >> 4);                                   \
    SATURATED(n, x)                                                                          \
    WIDEN(n, convert_char##n(x)); WIDEN(n, convert_ushort##n(x));                            \
    ROUNDINGS(n, as_uint##n, convert_float##n, inner)                                        \
    ROUNDINGS(n, as_ulong##n, convert_double##n, inner)                                      \
    WIDEN(n, as_uint##n(convert_float##n(x))); WIDEN(n, as_ulong##n(convert_double##n(x)));  \
  }

#define FROM_REAL(T, n)                                                               \
  {                                                                                   \
    const T##n x = convert_##T##n(vload##n(0, reals)), small = fmin(fabs(x), (T)100); \
    SATURATED(n, x)                                                                   \
    ROUNDINGS(n, , convert_int##n##_sat, x)                                           \
    ROUNDINGS(n, , convert_uchar##n##_sat, x)                                         \
    ROUNDINGS(n, , convert_ulong##n##_sat, x)                                         \
    ROUNDINGS(n, , convert_short##n, -small)                                          \
    ROUNDINGS(n, , convert_uint##n, small)                                            \
    ROUNDINGS(n, , convert_long##n, -small)                                           \
    ROUNDINGS(n, as_uint##n, convert_float##n, fmin(x, (T)1e30f))                     \
  }

__kernel void conversions(__global const uint* in, __global ulong* out) {
  const uint id = get_global_id(0);
  __global ulong* next = out + id * SLOTS;
  double reals[4];
  for (int i = 0; i < 4; ++i) {
    const long bits = hash(id * 977 + in[id + i]);
    reals[i] = id < 16 ? edges[(id + i) % 16] : ldexp((double)(bits >> 11), -(int)(id % 56));
  }
  FROM_INTEGER(char, ) FROM_INTEGER(uchar, ) FROM_INTEGER(short, ) FROM_INTEGER(ushort, )
  FROM_INTEGER(int, ) FROM_INTEGER(uint, ) FROM_INTEGER(long, ) FROM_INTEGER(ulong, )
  FROM_INTEGER(int, 4) FROM_INTEGER(ulong, 2) FROM_INTEGER(short, 3)
  FROM_REAL(float, ) FROM_REAL(double, ) FROM_REAL(float, 4) FROM_REAL(double, 3)
}
