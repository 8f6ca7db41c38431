// CUDA's conversions, bit casts and correctly rounded intrinsics.

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__
#define ROUNDINGS(name, x, nearest, to_zero, up, down)                   \
  CHECK(name##_rn(x * one) == nearest && name##_rz(x * one) == to_zero); \
  CHECK(name##_ru(x * one) == up && name##_rd(x * one) == down)

__global__ void conversions(int* report, float one) {
  ROUNDINGS(__float2int, 2.5f, 2, 2, 3, 2);
  ROUNDINGS(__float2int, 3.5f, 4, 3, 4, 3);
  ROUNDINGS(__float2int, -2.75f, -3, -2, -2, -3);
  CHECK(__float2int_rz(1e30f * one) == 0x7fffffff &&
        __float2int_rn(-1e30f * one) == -0x7fffffff - 1);
  CHECK(__int2float_rn(16777219 * (int)one) == 16777220.0);
  ROUNDINGS(__float2uint, 2.5f, 2, 2, 3, 2);
  ROUNDINGS(__float2uint, 3.5f, 4, 3, 4, 3);
  CHECK(__float2uint_rz(1e30f * one) == 0xffffffff && __float2uint_rn(-1e30f * one) == 0);
  CHECK(__uint2float_rn(16777219 * (unsigned)one) == 16777220.0);
  ROUNDINGS(__float2ll, 2.5f, 2, 2, 3, 2);
  ROUNDINGS(__float2ll, 3.5f, 4, 3, 4, 3);
  ROUNDINGS(__float2ll, -2.75f, -3, -2, -2, -3);
  CHECK(__float2ll_rz(1e30f * one) == 0x7fffffffffffffff &&
        __float2ll_rn(-1e30f * one) == -0x7fffffffffffffff - 1);
  CHECK(__ll2float_rn(9007199254740995 * (long long)one) == 9007199254740992.0);
  ROUNDINGS(__float2ull, 2.5f, 2, 2, 3, 2);
  ROUNDINGS(__float2ull, 3.5f, 4, 3, 4, 3);
  CHECK(__float2ull_rz(1e30f * one) == 0xffffffffffffffff && __float2ull_rn(-1e30f * one) == 0);
  CHECK(__ull2float_rn(9007199254740995 * (unsigned long long)one) == 9007199254740992.0);
  ROUNDINGS(__double2int, 2.5, 2, 2, 3, 2);
  ROUNDINGS(__double2int, 3.5, 4, 3, 4, 3);
  ROUNDINGS(__double2int, -2.75, -3, -2, -2, -3);
  CHECK(__double2int_rz(1e30f * one) == 0x7fffffff &&
        __double2int_rn(-1e30f * one) == -0x7fffffff - 1);
  CHECK(__int2double_rn(16777219 * (int)one) == 16777219.0);
  ROUNDINGS(__double2uint, 2.5, 2, 2, 3, 2);
  ROUNDINGS(__double2uint, 3.5, 4, 3, 4, 3);
  CHECK(__double2uint_rz(1e30f * one) == 0xffffffff && __double2uint_rn(-1e30f * one) == 0);
  CHECK(__uint2double_rn(16777219 * (unsigned)one) == 16777219.0);
  ROUNDINGS(__double2ll, 2.5, 2, 2, 3, 2);
  ROUNDINGS(__double2ll, 3.5, 4, 3, 4, 3);
  ROUNDINGS(__double2ll, -2.75, -3, -2, -2, -3);
  CHECK(__double2ll_rz(1e30f * one) == 0x7fffffffffffffff &&
        __double2ll_rn(-1e30f * one) == -0x7fffffffffffffff - 1);
  CHECK(__ll2double_rn(9007199254740995 * (long long)one) == 9007199254740996.0);
  ROUNDINGS(__double2ull, 2.5, 2, 2, 3, 2);
  ROUNDINGS(__double2ull, 3.5, 4, 3, 4, 3);
  CHECK(__double2ull_rz(1e30f * one) == 0xffffffffffffffff && __double2ull_rn(-1e30f * one) == 0);
  CHECK(__ull2double_rn(9007199254740995 * (unsigned long long)one) == 9007199254740996.0);

  const float none = (one - 1) / (one - 1), f = one + 0x1p-13f;
  const double unit = one, d = unit + 0x1p-28;
  CHECK(__float2int_rn(none) == 0 && __float2uint_rz(none) == 0 && (int)none == 0);
  CHECK((int)(3e9f * one) == 0x7FFFFFFF && (unsigned)(-5 * one) == 0);
  CHECK(__double2float_rn(unit + 0x3p-24) == 1 + 0x1p-22f);
  CHECK(__fadd_rn(__fmul_rn(f, f), -1) == 0x1p-12f && __fmaf_rn(f, f, -1) == 0x1p-12f + 0x1p-26f);
  CHECK(__dsub_rn(__dmul_rn(d, d), 1) == 0x1p-27 && __fma_rn(d, d, -1) == 0x1p-27 + 0x1p-56);
  CHECK(__fsub_rn(f, 1) == 0x1p-13f && __dadd_rn(d, 1) == 2 + 0x1p-28);
  CHECK(__fdiv_rn(one, 3) == 0x1.555556p-2f && __frcp_rn(3 * one) == 0x1.555556p-2f);
  CHECK(__ddiv_rn(unit, 3) == 0x1.5555555555555p-2 &&
        __drcp_rn(3 * unit) == 0x1.5555555555555p-2);
  CHECK(__fsqrt_rn(2 * one) == 0x1.6a09e6p0f && __frsqrt_rn(2 * one) == 0x1.6a09e6p-1f);
  CHECK(__dsqrt_rn(2 * unit) == 0x1.6a09e667f3bcdp+0);
  CHECK(__saturatef(-one) == 0 && __saturatef(f) == 1 && __saturatef(one / 4) == 0.25f);
  CHECK(__saturatef(none) == 0);
  CHECK(__float_as_int(-one) == -0x40800000 && __float_as_uint(one) == 0x3F800000);
  CHECK(__int_as_float(0x40000000 * (int)one) == 2 && __uint_as_float(0xC0400000) == -3);
  CHECK(__double_as_longlong(unit) == 0x3FF0000000000000 && __longlong_as_double(1LL << 62) == 2);
  CHECK(__double2hiint(d) == 0x3FF00000 && __double2loint(d) == 1 << 24);
  CHECK(__hiloint2double(0x3FF00000, (int)one << 31) == 1 + 0x1p-21);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg f32=1
// expect: clean
// result: 0 0 0
// also: bad-conversion 54,55
