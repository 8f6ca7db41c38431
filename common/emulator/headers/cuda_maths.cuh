// CUDA's floating-point functions and intrinsics. The host's maths library computes them, so the
// fast ones such as __sinf are more accurate here than on a GPU.
#pragma once

#define LOCKSTEP_LIBM(name) __asm__("__lockstep_libm_" #name) __attribute__((const))
#define LOCKSTEP_HOST_1(name)                                 \
  LOCKSTEP_SIDES float name##f(float) LOCKSTEP_LIBM(name##f); \
  LOCKSTEP_SIDES double name(double) LOCKSTEP_LIBM(name);     \
  LOCKSTEP_OVERLOADS_1(name)
#define LOCKSTEP_HOST_2(name)                                        \
  LOCKSTEP_SIDES float name##f(float, float) LOCKSTEP_LIBM(name##f); \
  LOCKSTEP_SIDES double name(double, double) LOCKSTEP_LIBM(name);    \
  LOCKSTEP_OVERLOADS_2(name)
// As in <cmath>: all floats give a float, and any other mix of numbers a double.
#define LOCKSTEP_OVERLOADS_1(name)                             \
  LOCKSTEP_STANDARD float name(float x) { return name##f(x); } \
  template <class T>                                           \
    requires(__is_integral(T))                                 \
  LOCKSTEP_STANDARD double name(T x) {                         \
    return name((double)x);                                    \
  }
#define LOCKSTEP_OVERLOADS_2(name)                                         \
  LOCKSTEP_STANDARD float name(float x, float y) { return name##f(x, y); } \
  template <class A, class B>                                              \
    requires(__is_arithmetic(A) && __is_arithmetic(B))                     \
  LOCKSTEP_STANDARD double name(A x, B y) {                                \
    return name((double)x, (double)y);                                     \
  }
#define LOCKSTEP_DERIVED_1(name, formula)                              \
  LOCKSTEP_STANDARD double name(double x) { return formula; }          \
  LOCKSTEP_STANDARD float name##f(float x) { return name((double)x); } \
  LOCKSTEP_OVERLOADS_1(name)
#define LOCKSTEP_INLINE_1(name)                                               \
  LOCKSTEP_STANDARD float name##f(float x) { return __builtin_##name##f(x); } \
  LOCKSTEP_STANDARD double name(double x) { return __builtin_##name(x); }     \
  LOCKSTEP_OVERLOADS_1(name)
#define LOCKSTEP_INLINE_2(name)                                                           \
  LOCKSTEP_STANDARD float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  LOCKSTEP_STANDARD double name(double x, double y) { return __builtin_##name(x, y); }    \
  LOCKSTEP_OVERLOADS_2(name)

LOCKSTEP_INLINE_1(sqrt)
LOCKSTEP_INLINE_1(fabs)
LOCKSTEP_INLINE_1(floor)
LOCKSTEP_INLINE_1(ceil)
LOCKSTEP_INLINE_1(trunc)
LOCKSTEP_INLINE_1(round)
LOCKSTEP_INLINE_1(rint)
LOCKSTEP_INLINE_1(nearbyint)
LOCKSTEP_INLINE_2(fmin)
LOCKSTEP_INLINE_2(fmax)
LOCKSTEP_INLINE_2(copysign)
LOCKSTEP_HOST_1(exp)
LOCKSTEP_HOST_1(exp2)
LOCKSTEP_HOST_1(exp10)
LOCKSTEP_HOST_1(expm1)
LOCKSTEP_HOST_1(log)
LOCKSTEP_HOST_1(log2)
LOCKSTEP_HOST_1(log10)
LOCKSTEP_HOST_1(log1p)
LOCKSTEP_HOST_1(logb)
LOCKSTEP_HOST_1(cbrt)
LOCKSTEP_HOST_1(erf)
LOCKSTEP_HOST_1(erfc)
LOCKSTEP_HOST_1(sin)
LOCKSTEP_HOST_1(cos)
LOCKSTEP_HOST_1(tan)
LOCKSTEP_HOST_1(lgamma)
LOCKSTEP_HOST_1(asin)
LOCKSTEP_HOST_1(acos)
LOCKSTEP_HOST_1(atan)
LOCKSTEP_HOST_1(tgamma)
LOCKSTEP_HOST_1(sinh)
LOCKSTEP_HOST_1(cosh)
LOCKSTEP_HOST_1(tanh)
LOCKSTEP_HOST_1(asinh)
LOCKSTEP_HOST_1(acosh)
LOCKSTEP_HOST_1(atanh)
LOCKSTEP_HOST_2(pow)
LOCKSTEP_HOST_2(atan2)
LOCKSTEP_HOST_2(hypot)
LOCKSTEP_HOST_2(fmod)
LOCKSTEP_HOST_2(remainder)
LOCKSTEP_HOST_2(fdim)
LOCKSTEP_HOST_2(nextafter)

LOCKSTEP_STANDARD double rsqrt(double x) { return 1 / sqrt(x); }
LOCKSTEP_STANDARD float rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }
LOCKSTEP_OVERLOADS_1(rsqrt)
LOCKSTEP_DERIVED_1(rcbrt, 1 / cbrt(x))
LOCKSTEP_DERIVED_1(normcdf, erfc(-x * 0.7071067811865476) / 2)
LOCKSTEP_DERIVED_1(sinpi, x == rint(x) ? 0 * x
                                       : sin((x - rint(x)) * 3.141592653589793) *
                                             (fmod(rint(x), 2.0) == 0 ? 1 : -1))
LOCKSTEP_DERIVED_1(cospi, sinpi(0.5 - fabs(remainder(x, 2.0))))

#define LOCKSTEP_QUANTILE LOCKSTEP_BUILTIN
#include "lockstep_quantiles.h"
LOCKSTEP_BUILTIN double __lockstep_small_erfinv(double y) {
  double x = y;
  for (int step = 0; step < 5; ++step) x -= (erf(x) - y) * 0.886226925452758 * exp(x * x);
  return x;
}
// In the middle, the way by the tails would lose digits.
LOCKSTEP_DERIVED_1(erfcinv, x == 0 || x == 2 ? (1 - x) * __builtin_inf()
                            : fabs(1 - x) <= 0.5
                                ? __lockstep_small_erfinv(1 - x)
                                : __lockstep_normal_quantile(x / 2) * -0.7071067811865476)
LOCKSTEP_DERIVED_1(erfinv,
                   fabs(x) <= 0.5 ? __lockstep_small_erfinv(x) : copysign(erfcinv(1 - fabs(x)), x))
LOCKSTEP_DERIVED_1(normcdfinv, erfcinv(2 * x) * -1.4142135623730951)

LOCKSTEP_SIDES float ldexpf(float, int) LOCKSTEP_LIBM(ldexpf);
LOCKSTEP_SIDES double ldexp(double, int) LOCKSTEP_LIBM(ldexp);
LOCKSTEP_SIDES int ilogbf(float) LOCKSTEP_LIBM(ilogbf);
LOCKSTEP_SIDES int ilogb(double) LOCKSTEP_LIBM(ilogb);
LOCKSTEP_STANDARD float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
LOCKSTEP_STANDARD float pow(float x, int exponent) { return powf(x, exponent); }
LOCKSTEP_STANDARD float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

#define LOCKSTEP_FOR_TYPE(T, f, tag)                                                               \
  LOCKSTEP_STANDARD bool isnan(T x) { return __builtin_isnan(x); }                                 \
  LOCKSTEP_STANDARD bool isinf(T x) { return __builtin_isinf(x); }                                 \
  LOCKSTEP_STANDARD bool isfinite(T x) { return __builtin_isfinite(x); }                           \
  LOCKSTEP_STANDARD bool signbit(T x) { return __builtin_signbit(x); }                             \
  LOCKSTEP_STANDARD T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }                  \
  LOCKSTEP_STANDARD T nan##f(const char*) { return __builtin_nan##f(""); }                         \
  LOCKSTEP_STANDARD T scalbn##f(T x, int exponent) { return ldexp(x, exponent); }                  \
  LOCKSTEP_STANDARD T rhypot##f(T x, T y) { return 1 / hypot((double)x, y); }                      \
  LOCKSTEP_STANDARD T norm3d##f(T x, T y, T z) { return hypot(hypot((double)x, y), z); }           \
  LOCKSTEP_STANDARD T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                 \
  LOCKSTEP_STANDARD T norm4d##f(T x, T y, T z, T w) {                                              \
    return hypot(hypot((double)x, y), hypot((double)z, w));                                        \
  }                                                                                                \
  LOCKSTEP_STANDARD long lrint##f(T x) { return rint(x); }                                         \
  LOCKSTEP_STANDARD long lround##f(T x) { return round(x); }                                       \
  LOCKSTEP_STANDARD long long llrint##f(T x) { return rint(x); }                                   \
  LOCKSTEP_STANDARD long long llround##f(T x) { return round(x); }                                 \
  LOCKSTEP_STANDARD void sincos##f(T x, T* s, T* c) { *s = sin(x), *c = cos(x); }                  \
  LOCKSTEP_STANDARD void sincospi##f(T x, T* s, T* c) { *s = sinpi(x), *c = cospi(x); }            \
  LOCKSTEP_STANDARD T modf##f(T x, T* whole) {                                                     \
    *whole = trunc(x);                                                                             \
    return copysign(isinf(x) ? 0 : x - trunc(x), x);                                               \
  }                                                                                                \
  LOCKSTEP_STANDARD T frexp##f(T x, int* exponent) {                                               \
    const int found = x == 0 || !isfinite(x) ? 0 : ilogb##f(x) + 1;                                \
    *exponent = found;                                                                             \
    return ldexp(x, -found);                                                                       \
  }                                                                                                \
  LOCKSTEP_BUILTIN T __##tag##add_rn(T a, T b) { _Pragma("clang fp contract(off)") return a + b; } \
  LOCKSTEP_BUILTIN T __##tag##sub_rn(T a, T b) { _Pragma("clang fp contract(off)") return a - b; } \
  LOCKSTEP_BUILTIN T __##tag##mul_rn(T a, T b) { _Pragma("clang fp contract(off)") return a * b; } \
  LOCKSTEP_BUILTIN T __##tag##div_rn(T a, T b) { return a / b; }                                   \
  LOCKSTEP_BUILTIN T __##tag##rcp_rn(T x) { return 1 / x; }                                        \
  LOCKSTEP_BUILTIN T __##tag##sqrt_rn(T x) { return sqrt(x); }                                     \
  LOCKSTEP_BUILTIN T __fma##f##_rn(T a, T b, T c) { return fma##f(a, b, c); }                      \
  LOCKSTEP_CONVERSIONS(T, int, int)                                                                \
  LOCKSTEP_CONVERSIONS(T, uint, unsigned)                                                          \
  LOCKSTEP_CONVERSIONS(T, ll, long long)                                                           \
  LOCKSTEP_CONVERSIONS(T, ull, unsigned long long)
#define LOCKSTEP_CONVERSIONS(T, name, Integer)                           \
  LOCKSTEP_BUILTIN Integer __##T##2##name##_rn(T x) { return rint(x); }  \
  LOCKSTEP_BUILTIN Integer __##T##2##name##_rz(T x) { return x; }        \
  LOCKSTEP_BUILTIN Integer __##T##2##name##_ru(T x) { return ceil(x); }  \
  LOCKSTEP_BUILTIN Integer __##T##2##name##_rd(T x) { return floor(x); } \
  LOCKSTEP_BUILTIN T __##name##2##T##_rn(Integer x) { return x; }
LOCKSTEP_FOR_TYPE(float, f, f)
LOCKSTEP_FOR_TYPE(double, , d)
LOCKSTEP_STANDARD void sincos(float x, float* s, float* c) { sincosf(x, s, c); }
LOCKSTEP_STANDARD float modf(float x, float* whole) { return modff(x, whole); }
LOCKSTEP_STANDARD float frexp(float x, int* exponent) { return frexpf(x, exponent); }

#define LOCKSTEP_FAST(name) \
  LOCKSTEP_BUILTIN float __##name(float x) { return name(x); }
LOCKSTEP_FAST(logf)
LOCKSTEP_FAST(log2f)
LOCKSTEP_FAST(log10f)
LOCKSTEP_FAST(sinf)
LOCKSTEP_FAST(cosf)
LOCKSTEP_FAST(tanf)
LOCKSTEP_FAST(tanhf)

// A GPU has a fast 2^x and a fast log2, and most of the error comes from getting there.
LOCKSTEP_BUILTIN float __expf(float x) { return exp2f(x * 1.44269504f); }
LOCKSTEP_BUILTIN float __exp10f(float x) { return exp2f(x * 3.32192809f); }
LOCKSTEP_BUILTIN float __powf(float x, float y) { return exp2f(y * log2f(x)); }
LOCKSTEP_BUILTIN void __sincosf(float x, float* s, float* c) { *s = sinf(x), *c = cosf(x); }
LOCKSTEP_BUILTIN float __fdividef(float a, float b) { return a / b; }
LOCKSTEP_BUILTIN float fdividef(float a, float b) { return a / b; }
LOCKSTEP_BUILTIN float __frsqrt_rn(float x) { return rsqrtf(x); }
LOCKSTEP_BUILTIN float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
LOCKSTEP_BUILTIN float __double2float_rn(double x) { return x; }

#define LOCKSTEP_REINTERPRET(name, To, From) \
  LOCKSTEP_ANYWHERE constexpr To name(From x) { return __builtin_bit_cast(To, x); }
LOCKSTEP_REINTERPRET(__float_as_int, int, float)
LOCKSTEP_REINTERPRET(__float_as_uint, unsigned, float)
LOCKSTEP_REINTERPRET(__int_as_float, float, int)
LOCKSTEP_REINTERPRET(__uint_as_float, float, unsigned)
LOCKSTEP_REINTERPRET(__double_as_longlong, long long, double)
LOCKSTEP_REINTERPRET(__longlong_as_double, double, long long)
LOCKSTEP_BUILTIN int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
LOCKSTEP_BUILTIN int __double2loint(double x) { return __double_as_longlong(x); }
LOCKSTEP_BUILTIN double __hiloint2double(int high, int low) {
  return __longlong_as_double(__lockstep_join(low, high));
}
