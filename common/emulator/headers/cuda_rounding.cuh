// CUDA's arithmetic with directed rounding. Each takes the nearest result, works out exactly on
// which side of it the true one lies, and steps once if that is the side asked for.
#pragma once

/// `excess` has the sign of the true result less `nearest`. `direction` is 1, -1, or 0 for zero.
template <class T, class Excess>
LOCKSTEP_BUILTIN T __lockstep_rounded(T nearest, Excess excess, int direction) {
  if (direction == 0) direction = nearest > 0 || (nearest == 0 && excess > 0) ? -1 : 1;
  return excess * direction > 0 ? nextafter(nearest, direction * (T)__builtin_inf()) : nearest;
}

template <class T>
LOCKSTEP_BUILTIN T __lockstep_rounded_sum(T a, T b, int direction) {
  const T sum = a + b;
  if (isinf(sum)) return __lockstep_rounded(sum, isinf(a) || isinf(b) ? 0 : -sum, direction);
  if (sum == 0 && direction < 0) return -(-a - b);
  const bool is_a_larger = fabs(a) >= fabs(b);
  return __lockstep_rounded(sum, is_a_larger ? b - (sum - a) : a - (sum - b), direction);
}

#define LOCKSTEP_DIRECTED(T, tag, mode, direction)                                        \
  LOCKSTEP_BUILTIN T __##tag##add_##mode(T a, T b) {                                      \
    return __lockstep_rounded_sum(a, b, direction);                                       \
  }                                                                                       \
  LOCKSTEP_BUILTIN T __##tag##sub_##mode(T a, T b) { return __##tag##add_##mode(a, -b); } \
  LOCKSTEP_BUILTIN T __##tag##mul_##mode(T a, T b) {                                      \
    const T product = __##tag##mul_rn(a, b);                                              \
    return __lockstep_rounded(product, __builtin_fma(a, b, -product), direction);         \
  }                                                                                       \
  LOCKSTEP_BUILTIN T __##tag##div_##mode(T a, T b) {                                      \
    const T quotient = a / b;                                                             \
    const double left = __builtin_fma(-quotient, b, a);                                   \
    return __lockstep_rounded(quotient, b < 0 ? -left : left, direction);                 \
  }                                                                                       \
  LOCKSTEP_BUILTIN T __##tag##rcp_##mode(T x) { return __##tag##div_##mode(1, x); }       \
  LOCKSTEP_BUILTIN T __##tag##sqrt_##mode(T x) {                                          \
    const T root = sqrt(x);                                                               \
    return __lockstep_rounded(root, __builtin_fma(-root, root, x), direction);            \
  }
#define LOCKSTEP_ROUNDING_MODE(mode, direction)                                               \
  LOCKSTEP_DIRECTED(float, f, mode, direction)                                                \
  LOCKSTEP_DIRECTED(double, d, mode, direction)                                               \
  LOCKSTEP_BUILTIN float __double2float_##mode(double x) {                                    \
    return __lockstep_rounded((float)x, x - (float)x, direction);                             \
  }                                                                                           \
  LOCKSTEP_BUILTIN float __int2float_##mode(int x) { return __double2float_##mode(x); }       \
  LOCKSTEP_BUILTIN float __uint2float_##mode(unsigned x) { return __double2float_##mode(x); } \
  LOCKSTEP_BUILTIN float __fmaf_##mode(float a, float b, float c) {                           \
    return __double2float_##mode(__dadd_##mode((double)a * b, c));                            \
  }
LOCKSTEP_ROUNDING_MODE(ru, 1)
LOCKSTEP_ROUNDING_MODE(rd, -1)
LOCKSTEP_ROUNDING_MODE(rz, 0)
