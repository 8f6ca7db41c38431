// OpenCL C's maths and relational functions on doubles that have one right answer.
// launch: --groups 12 --group-size 32 --arg f64[448]:random --arg f64[122880]:zeros
// tolerance: 0
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 320
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)

__constant double edges[16] = {0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -3.0,
                            2.5, -1.5, 1e-20, 1e20, -100.25, INFINITY, -INFINITY, 0.0f / 0.0f};

#define EXACT(T, Bits, n)                                                                    \
  {                                                                                          \
    const T##n x = vload##n(0, xs), y = vload##n(0, ys);                                     \
    const int##n k = vload##n(0, ks);                                                        \
    T##n second;                                                                             \
    int##n whole;                                                                            \
    PUT(n, ceil(x)); PUT(n, floor(x)); PUT(n, trunc(x)); PUT(n, round(x)); PUT(n, rint(x));  \
    PUT(n, fabs(x)); PUT(n, logb(x)); PUT(n, sign(x));                                       \
    PUT(n, copysign(x, y)); PUT(n, fdim(x, y)); PUT(n, fmax(x, y)); PUT(n, fmin(x, y));      \
    PUT(n, fmod(x, y)); PUT(n, maxmag(x, y)); PUT(n, minmag(x, y)); PUT(n, nextafter(x, y)); \
    PUT(n, remainder(x, y)); PUT(n, step(x, y));                                             \
    PUT(n, fma(x, y, x)); PUT(n, ldexp(x, k * 9)); PUT(n, ldexp(x, ks[0]));                  \
    PUT(n, fmax(x, ys[0])); PUT(n, fmin(x, ys[0])); PUT(n, step(ys[0], x));                  \
    PUT(n, fract(x, &second)); PUT(n, second); PUT(n, modf(x, &second)); PUT(n, second);     \
    PUT(n, frexp(x, &whole)); PUT(n, convert_##T##n(whole)); PUT(n, remquo(x, y, &whole));   \
    PUT(n, convert_##T##n(whole % 8));                                                       \
    PUT(n, convert_##T##n(ilogb(fmin(fabs(x) + FLT_MIN, (T)FLT_MAX))));                      \
    PUT(n, nan(as_u##Bits##n(x))); PUT(n, bitselect(x, y, -x));                              \
    PUT(n, select(x, y, as_##Bits##n(y))); PUT(n, select(x, y, as_u##Bits##n(x)));           \
    PUT(n, convert_##T##n(isequal(x, y))); PUT(n, convert_##T##n(isnotequal(x, y)));         \
    PUT(n, convert_##T##n(isgreater(x, y))); PUT(n, convert_##T##n(isgreaterequal(x, y)));   \
    PUT(n, convert_##T##n(isless(x, y))); PUT(n, convert_##T##n(islessequal(x, y)));         \
    PUT(n, convert_##T##n(islessgreater(x, y))); PUT(n, convert_##T##n(isordered(x, y)));    \
    PUT(n, convert_##T##n(isunordered(x, y))); PUT(n, convert_##T##n(isfinite(x)));          \
    PUT(n, convert_##T##n(isinf(x))); PUT(n, convert_##T##n(isnan(x)));                      \
    PUT(n, convert_##T##n(isnormal(x))); PUT(n, convert_##T##n(signbit(x)));                 \
  }

__kernel void exact(__global const double* in, __global double* out) {
  // The first 256 work-items take every pair of edge values, and the rest random numbers.
  const size_t id = get_global_id(0);
  __global double* next = out + id * SLOTS;
  double xs[16], ys[16];
  int ks[16];
  for (int i = 0; i < 16; ++i) {
    const double scale = id % 2 ? 2 : 32;
    xs[i] = id < 256 ? edges[(id + i) % 16] : (in[id + i] - 0.5f) * scale;
    ys[i] = id < 256 ? edges[id / 16] : (in[id + i + 16] - 0.5f) * 8;
    ks[i] = (int)((id / 16 + i) % 9) - 4;
  }
  EXACT(double, long, )
  EXACT(double, long, 3)
}
