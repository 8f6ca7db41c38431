// OpenCL C's approximate maths functions on doubles. The loosest may be 16 ulp out on each side.
// launch: --groups 12 --group-size 32 --arg f64[448]:random --arg f64[122880]:zeros
// tolerance: 8e-15
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 320
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)

__constant double edges[16] = {0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -3.0,
                            2.5, -1.5, 1e-20, 1e20, -100.25, INFINITY, -INFINITY, 0.0f / 0.0f};

// PoCL 3.1 gets a tiny angle wrong in a vector that also holds a huge one, so there is none here.
// Nor is there lgamma_r(-INFINITY), to which libclc gives the wrong sign.
#define MATHS(T, n)                                                                            \
  {                                                                                            \
    const T##n x = vload##n(0, xs), y = vload##n(0, ys);                                       \
    const int##n k = vload##n(0, ks);                                                          \
    const T##n angle = x == (T)1e-20 ? (T)0.75 : x;                                            \
    T##n second;                                                                               \
    int##n sign;                                                                               \
    PUT(n, acos(x)); PUT(n, acosh(x)); PUT(n, acospi(x)); PUT(n, asin(x)); PUT(n, asinh(x));   \
    PUT(n, asinpi(x)); PUT(n, atan(x)); PUT(n, atanh(x)); PUT(n, atanpi(x)); PUT(n, cbrt(x));  \
    PUT(n, cos(angle)); PUT(n, cosh(x)); PUT(n, cospi(x)); PUT(n, erf(x)); PUT(n, erfc(x));    \
    PUT(n, exp(x)); PUT(n, exp2(x)); PUT(n, exp10(x)); PUT(n, expm1(x)); PUT(n, log(x));       \
    PUT(n, log2(x)); PUT(n, log10(x)); PUT(n, log1p(x)); PUT(n, rsqrt(x)); PUT(n, sin(angle)); \
    PUT(n, sinh(x)); PUT(n, sinpi(x)); PUT(n, sqrt(x)); PUT(n, tan(angle)); PUT(n, tanh(x));   \
    PUT(n, tanpi(x)); PUT(n, tgamma(x)); PUT(n, degrees(x)); PUT(n, radians(x));               \
    PUT(n, atan2(x, y)); PUT(n, atan2pi(x, y)); PUT(n, hypot(x, y)); PUT(n, pow(x, y));        \
    PUT(n, powr(x, y));                                                                        \
    PUT(n, pown(x, k)); PUT(n, rootn(x, k)); PUT(n, x / y); PUT(n, sincos(angle, &second));    \
    PUT(n, second); PUT(n, lgamma(x)); PUT(n, lgamma_r(x == -INFINITY ? -x : x, &sign));       \
    PUT(n, convert_##T##n(select((int##n)0, sign, convert_int##n(fabs(x - rint(x)) > 0))));    \
  }

#define WIDE(n) \
  PUT(n, exp(vload##n(0, xs))); PUT(n, atan2(vload##n(0, xs), vload##n(0, ys)));

__kernel void maths(__global const double* in, __global double* out) {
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
  MATHS(double, )
  MATHS(double, 4)
  WIDE(2) WIDE(3) WIDE(8) WIDE(16)
}
