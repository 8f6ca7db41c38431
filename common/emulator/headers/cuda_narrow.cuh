// What <cuda_fp16.h> and <cuda_bf16.h> have in common: two 16-bit float types, alone and in pairs.
//
// Each operation is done in float and rounded once. A float has more than twice their digits, so
// that gives exactly what the narrow operation would.
#pragma once
#include "cuda_vectors.cuh"

struct __lockstep_binary16 {
  using Storage = _Float16;
  static LOCKSTEP_ANYWHERE constexpr float widen(Storage x) { return x; }
  static LOCKSTEP_ANYWHERE constexpr Storage narrow(float x) { return (Storage)x; }
};

/// The upper half of a float.
struct __lockstep_bfloat16 {
  using Storage = unsigned short;
  static LOCKSTEP_ANYWHERE constexpr float widen(Storage x) {
    return __builtin_bit_cast(float, (unsigned)x << 16);
  }
  static LOCKSTEP_ANYWHERE constexpr Storage narrow(float x) {
    const unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  }
};

/// A float from which a second rounding gives what one rounding of the double would: if any digit
/// is lost, the last one that is kept is odd.
LOCKSTEP_ANYWHERE constexpr float __lockstep_to_odd(double x) {
  const float nearest = (float)x;
  const unsigned bits = __builtin_bit_cast(unsigned, nearest);
  if (nearest == x || x != x || (bits & 1) != 0) return nearest;
  return __builtin_bit_cast(float, (x > nearest) == (bits >> 31 == 0) ? bits + 1 : bits - 1);
}

#define LOCKSTEP_NARROW_OPERATOR(T, op, result)                              \
  LOCKSTEP_ANYWHERE T operator op(const T& a, const T& b) { return result; } \
  LOCKSTEP_ANYWHERE T& operator op##=(T & a, const T & b) { return a = a op b; }
#define LOCKSTEP_NARROW_ARITHMETIC(T, T2, op, name)                \
  LOCKSTEP_NARROW_OPERATOR(T, op, T((float)a op(float) b))         \
  LOCKSTEP_NARROW_OPERATOR(T2, op, T2(a.x op b.x, a.y op b.y))     \
  LOCKSTEP_ANYWHERE T __h##name(T a, T b) { return a op b; }       \
  LOCKSTEP_ANYWHERE T __h##name##_rn(T a, T b) { return a op b; }  \
  LOCKSTEP_ANYWHERE T2 __h##name##2(T2 a, T2 b) { return a op b; } \
  LOCKSTEP_ANYWHERE T2 __h##name##2_rn(T2 a, T2 b) { return a op b; }
#define LOCKSTEP_NARROW_COMPARISON(T, T2, op, name)                                           \
  LOCKSTEP_ANYWHERE bool operator op(const T& a, const T& b) { return (float)a op(float) b; } \
  LOCKSTEP_ANYWHERE bool __h##name(T a, T b) { return a op b && a == a && b == b; }           \
  LOCKSTEP_ANYWHERE T2 __h##name##2(T2 a, T2 b) {                                             \
    return {T((float)__h##name(a.x, b.x)), T((float)__h##name(a.y, b.y))};                    \
  }                                                                                           \
  LOCKSTEP_ANYWHERE bool __hb##name##2(T2 a, T2 b) {                                          \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                        \
  }
#define LOCKSTEP_NARROW_INTEGER(T, name, integer, Integer)                                 \
  LOCKSTEP_ANYWHERE T __##integer##2##name##_rn(Integer x) { return (double)x; }           \
  LOCKSTEP_ANYWHERE Integer __##name##2##integer##_rz(T x) { return (float)x; }            \
  LOCKSTEP_ANYWHERE Integer __##name##2##integer##_rn(T x) { return __builtin_rintf(x); }  \
  LOCKSTEP_ANYWHERE Integer __##name##2##integer##_rd(T x) { return __builtin_floorf(x); } \
  LOCKSTEP_ANYWHERE Integer __##name##2##integer##_ru(T x) { return __builtin_ceilf(x); }

/// `name` and `pair` are how the functions spell the two types.
#define LOCKSTEP_NARROW_FLOAT(T, T2, name, pair, Format)                                         \
  struct alignas(2) T##_raw {                                                                    \
    unsigned short x;                                                                            \
  };                                                                                             \
  struct alignas(2) T {                                                                          \
    T() = default;                                                                               \
    LOCKSTEP_ANYWHERE constexpr T(float x) : __value(Format::narrow(x)) {}                       \
    LOCKSTEP_ANYWHERE constexpr T(double x) : T(__lockstep_to_odd(x)) {}                         \
    template <class Integer>                                                                     \
      requires(__is_integral(Integer))                                                           \
    LOCKSTEP_ANYWHERE constexpr T(Integer x) : T((double)x) {}                                   \
    LOCKSTEP_ANYWHERE constexpr T(T##_raw raw)                                                   \
        : __value(__builtin_bit_cast(Format::Storage, raw.x)) {}                                 \
    LOCKSTEP_ANYWHERE constexpr operator float() const { return Format::widen(__value); }        \
    LOCKSTEP_ANYWHERE operator float() const volatile { return Format::widen(__value); }         \
    LOCKSTEP_ANYWHERE operator T##_raw() const {                                                 \
      return {__builtin_bit_cast(unsigned short, __value)};                                      \
    }                                                                                            \
    template <class = void>                                                                      \
    LOCKSTEP_ANYWHERE void operator=(T other) volatile {                                         \
      __value = other.__value;                                                                   \
    }                                                                                            \
    Format::Storage __value;                                                                     \
  };                                                                                             \
  struct alignas(4) T2 {                                                                         \
    T2() = default;                                                                              \
    LOCKSTEP_ANYWHERE constexpr T2(T x, T y) : x(x), y(y) {}                                     \
    T x, y;                                                                                      \
  };                                                                                             \
  LOCKSTEP_NARROW_ARITHMETIC(T, T2, +, add)                                                      \
  LOCKSTEP_NARROW_ARITHMETIC(T, T2, -, sub)                                                      \
  LOCKSTEP_NARROW_ARITHMETIC(T, T2, *, mul)                                                      \
  LOCKSTEP_NARROW_ARITHMETIC(T, T2, /, div)                                                      \
  LOCKSTEP_NARROW_COMPARISON(T, T2, ==, eq)                                                      \
  LOCKSTEP_NARROW_COMPARISON(T, T2, !=, ne)                                                      \
  LOCKSTEP_NARROW_COMPARISON(T, T2, <, lt)                                                       \
  LOCKSTEP_NARROW_COMPARISON(T, T2, <=, le)                                                      \
  LOCKSTEP_NARROW_COMPARISON(T, T2, >, gt)                                                       \
  LOCKSTEP_NARROW_COMPARISON(T, T2, >=, ge)                                                      \
  LOCKSTEP_NARROW_INTEGER(T, name, short, short)                                                 \
  LOCKSTEP_NARROW_INTEGER(T, name, ushort, unsigned short)                                       \
  LOCKSTEP_NARROW_INTEGER(T, name, int, int)                                                     \
  LOCKSTEP_NARROW_INTEGER(T, name, uint, unsigned)                                               \
  LOCKSTEP_NARROW_INTEGER(T, name, ll, long long)                                                \
  LOCKSTEP_ANYWHERE T operator-(const T& x) { return -(float)x; }                                \
  LOCKSTEP_ANYWHERE T2 operator-(const T2& v) { return {-v.x, -v.y}; }                           \
  LOCKSTEP_ANYWHERE T __hneg(T x) { return -x; }                                                 \
  LOCKSTEP_ANYWHERE T2 __hneg2(T2 v) { return -v; }                                              \
  LOCKSTEP_ANYWHERE T __habs(T x) { return __builtin_fabsf(x); }                                 \
  LOCKSTEP_ANYWHERE T2 __habs2(T2 v) { return {__habs(v.x), __habs(v.y)}; }                      \
  LOCKSTEP_ANYWHERE T __hmin(T a, T b) { return __builtin_fminf(a, b); }                         \
  LOCKSTEP_ANYWHERE T __hmax(T a, T b) { return __builtin_fmaxf(a, b); }                         \
  LOCKSTEP_ANYWHERE T2 __hmin2(T2 a, T2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }      \
  LOCKSTEP_ANYWHERE T2 __hmax2(T2 a, T2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }      \
  LOCKSTEP_ANYWHERE T2 __h2div(T2 a, T2 b) { return a / b; }                                     \
  LOCKSTEP_ANYWHERE T __hfma(T a, T b, T c) { return ((double)(float)a * (float)b) + (float)c; } \
  LOCKSTEP_ANYWHERE T2 __hfma2(T2 a, T2 b, T2 c) {                                               \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                       \
  }                                                                                              \
  LOCKSTEP_ANYWHERE bool __hisnan(T x) { return x != x; }                                        \
  LOCKSTEP_ANYWHERE int __hisinf(T x) { return __builtin_isinf_sign((float)x); }                 \
  LOCKSTEP_ANYWHERE float __##name##2float(T x) { return x; }                                    \
  LOCKSTEP_ANYWHERE T __float2##name(float x) { return x; }                                      \
  LOCKSTEP_ANYWHERE T __float2##name##_rn(float x) { return x; }                                 \
  LOCKSTEP_ANYWHERE T __double2##name(double x) { return x; }                                    \
  LOCKSTEP_ANYWHERE T __ushort_as_##name(unsigned short x) { return T##_raw{x}; }                \
  LOCKSTEP_ANYWHERE T __short_as_##name(short x) { return __ushort_as_##name(x); }               \
  LOCKSTEP_ANYWHERE unsigned short __##name##_as_ushort(T x) {                                   \
    return __builtin_bit_cast(unsigned short, x);                                                \
  }                                                                                              \
  LOCKSTEP_ANYWHERE short __##name##_as_short(T x) { return __##name##_as_ushort(x); }           \
  LOCKSTEP_ANYWHERE T __float2##name##_rz(float x) {                                             \
    const T nearest = x;                                                                         \
    return __ushort_as_##name(__##name##_as_ushort(nearest) -                                    \
                              (__builtin_fabsf(nearest) > __builtin_fabsf(x)));                  \
  }                                                                                              \
  LOCKSTEP_ANYWHERE T __lockstep_outwards_##name(float x, bool is_outwards) {                    \
    const T inner = __float2##name##_rz(x);                                                      \
    return __ushort_as_##name(__##name##_as_ushort(inner) + (is_outwards && (float)inner != x)); \
  }                                                                                              \
  LOCKSTEP_ANYWHERE T __float2##name##_ru(float x) {                                             \
    return __lockstep_outwards_##name(x, x > 0);                                                 \
  }                                                                                              \
  LOCKSTEP_ANYWHERE T __float2##name##_rd(float x) {                                             \
    return __lockstep_outwards_##name(x, x < 0);                                                 \
  }                                                                                              \
  LOCKSTEP_ANYWHERE T2 make_##pair(T x, T y) { return {x, y}; }                                  \
  LOCKSTEP_ANYWHERE T2 __halves2##pair(T x, T y) { return {x, y}; }                              \
  LOCKSTEP_ANYWHERE T2 __##name##2##pair(T x) { return {x, x}; }                                 \
  LOCKSTEP_ANYWHERE T2 __float2##pair##_rn(float x) { return {x, x}; }                           \
  LOCKSTEP_ANYWHERE T2 __floats2##pair##_rn(float x, float y) { return {x, y}; }                 \
  LOCKSTEP_ANYWHERE T2 __float22##pair##_rn(float2 v) { return {v.x, v.y}; }                     \
  LOCKSTEP_ANYWHERE float2 __##pair##2float2(T2 v) { return {v.x, v.y}; }                        \
  LOCKSTEP_ANYWHERE T __low2##name(T2 v) { return v.x; }                                         \
  LOCKSTEP_ANYWHERE T __high2##name(T2 v) { return v.y; }                                        \
  LOCKSTEP_ANYWHERE float __low2float(T2 v) { return v.x; }                                      \
  LOCKSTEP_ANYWHERE float __high2float(T2 v) { return v.y; }                                     \
  LOCKSTEP_ANYWHERE T2 __low2##pair(T2 v) { return {v.x, v.x}; }                                 \
  LOCKSTEP_ANYWHERE T2 __high2##pair(T2 v) { return {v.y, v.y}; }                                \
  LOCKSTEP_ANYWHERE T2 __lows2##pair(T2 a, T2 b) { return {a.x, b.x}; }                          \
  LOCKSTEP_ANYWHERE T2 __highs2##pair(T2 a, T2 b) { return {a.y, b.y}; }                         \
  LOCKSTEP_ANYWHERE T2 __lowhigh2highlow(T2 v) { return {v.y, v.x}; }                            \
  LOCKSTEP_NARROW_ON_DEVICE(T, T2)

#ifdef __CUDA__
#define LOCKSTEP_NARROW_FUNCTION(T, T2, name, formula) \
  LOCKSTEP_BUILTIN T h##name(T narrow) {               \
    const float x = narrow;                            \
    return formula;                                    \
  }                                                    \
  LOCKSTEP_BUILTIN T2 h2##name(T2 v) { return {h##name(v.x), h##name(v.y)}; }
#define LOCKSTEP_NARROW_SHUFFLE(name, T, Bits)                                     \
  LOCKSTEP_BUILTIN T name(unsigned mask, T value, unsigned n, int width = 32) {    \
    return __builtin_bit_cast(                                                     \
        T, (Bits)name(mask, (unsigned)__builtin_bit_cast(Bits, value), n, width)); \
  }
#define LOCKSTEP_NARROW_WORD(T, Bits)                                                            \
  LOCKSTEP_NARROW_SHUFFLE(__shfl_sync, T, Bits)                                                  \
  LOCKSTEP_NARROW_SHUFFLE(__shfl_up_sync, T, Bits)                                               \
  LOCKSTEP_NARROW_SHUFFLE(__shfl_down_sync, T, Bits)                                             \
  LOCKSTEP_NARROW_SHUFFLE(__shfl_xor_sync, T, Bits)                                              \
  LOCKSTEP_BUILTIN T atomicAdd(T* address, T value) {                                            \
    for (Bits seen = __atomic_fetch_or((Bits*)address, 0, __ATOMIC_SEQ_CST);;) {                 \
      const T old = __builtin_bit_cast(T, seen);                                                 \
      const Bits found = atomicCAS((Bits*)address, seen, __builtin_bit_cast(Bits, old + value)); \
      if (found == seen) return old;                                                             \
      seen = found;                                                                              \
    }                                                                                            \
  }
/// A result kept from 0 to 1, or from 0 up. In the first a NaN becomes 0, and in the second it
/// stays.
#define LOCKSTEP_NARROW_CLAMPED(T, T2)                                                           \
  LOCKSTEP_BUILTIN T __lockstep_saturate(T x) { return __saturatef(x); }                         \
  LOCKSTEP_BUILTIN T2 __lockstep_saturate(T2 v) { return {__saturatef(v.x), __saturatef(v.y)}; } \
  LOCKSTEP_NARROW_SATURATED(T, )                                                                 \
  LOCKSTEP_NARROW_SATURATED(T2, 2)                                                               \
  LOCKSTEP_BUILTIN T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), T(0)); }    \
  LOCKSTEP_BUILTIN T2 __hfma2_relu(T2 a, T2 b, T2 c) {                                           \
    return __hmax2_nan(__hfma2(a, b, c), T2(0, 0));                                              \
  }
#define LOCKSTEP_NARROW_SATURATED(T, n)                                               \
  LOCKSTEP_BUILTIN T __hadd##n##_sat(T a, T b) { return __lockstep_saturate(a + b); } \
  LOCKSTEP_BUILTIN T __hsub##n##_sat(T a, T b) { return __lockstep_saturate(a - b); } \
  LOCKSTEP_BUILTIN T __hmul##n##_sat(T a, T b) { return __lockstep_saturate(a * b); } \
  LOCKSTEP_BUILTIN T __hfma##n##_sat(T a, T b, T c) {                                 \
    return __lockstep_saturate(__hfma##n(a, b, c));                                   \
  }
#define LOCKSTEP_NARROW_KEEPING_NAN(T, T2, name)                                           \
  LOCKSTEP_BUILTIN T name##_nan(T a, T b) { return a != a ? a : b != b ? b : name(a, b); } \
  LOCKSTEP_BUILTIN T2 name##2_nan(T2 a, T2 b) {                                            \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                                   \
  }
#define LOCKSTEP_NARROW_ON_DEVICE(T, T2)                 \
  LOCKSTEP_NARROW_KEEPING_NAN(T, T2, __hmin)             \
  LOCKSTEP_NARROW_KEEPING_NAN(T, T2, __hmax)             \
  LOCKSTEP_NARROW_CLAMPED(T, T2)                         \
  LOCKSTEP_NARROW_FUNCTION(T, T2, tanh_approx, tanhf(x)) \
  LOCKSTEP_NARROW_WORD(T, unsigned short)                \
  LOCKSTEP_NARROW_WORD(T2, unsigned)                     \
  LOCKSTEP_NARROW_FUNCTION(T, T2, sqrt, sqrtf(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, rsqrt, rsqrtf(x))      \
  LOCKSTEP_NARROW_FUNCTION(T, T2, exp, expf(x))          \
  LOCKSTEP_NARROW_FUNCTION(T, T2, exp2, exp2f(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, exp10, exp10f(x))      \
  LOCKSTEP_NARROW_FUNCTION(T, T2, log, logf(x))          \
  LOCKSTEP_NARROW_FUNCTION(T, T2, log2, log2f(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, log10, log10f(x))      \
  LOCKSTEP_NARROW_FUNCTION(T, T2, sin, sinf(x))          \
  LOCKSTEP_NARROW_FUNCTION(T, T2, cos, cosf(x))          \
  LOCKSTEP_NARROW_FUNCTION(T, T2, tanh, tanhf(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, floor, floorf(x))      \
  LOCKSTEP_NARROW_FUNCTION(T, T2, ceil, ceilf(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, trunc, truncf(x))      \
  LOCKSTEP_NARROW_FUNCTION(T, T2, rint, rintf(x))        \
  LOCKSTEP_NARROW_FUNCTION(T, T2, rcp, 1 / x)
#else
#define LOCKSTEP_NARROW_ON_DEVICE(T, T2)
#endif
