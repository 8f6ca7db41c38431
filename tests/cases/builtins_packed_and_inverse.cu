// CUDA's packed integers, clamped halves and inverse error functions, against their definitions.
#include <cuda_fp16.h>

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__

__device__ bool near(double got, double want) { return fabs(got - want) <= 2e-15 * fabs(want); }

__global__ void rarer(int* report, unsigned zero) {
  // From the top, the bytes are 127, -128, -1, 3 and 1, 1, 2, 3.
  const unsigned a = 0x7F80FF03 + zero, b = 0x01010203;
  CHECK(__vadd4(a, b) == 0x80810106 && __vaddss4(a, b) == 0x7F810106 && __vaddus4(a, b) == 0x8081FF06);
  CHECK(__vsub4(a, b) == 0x7E7FFD00 && __vsubss4(a, b) == 0x7E80FD00 && __vsubus4(b, a) == 0);
  CHECK(__vabs4(a) == 0x7F800103 && __vabsss4(a) == 0x7F7F0103 && __vnegss4(a) == 0x817F01FD);
  CHECK(__vmins4(a, b) == 0x0180FF03 && __vmaxu2(a, b) == a && __vmaxs2(a, b) == 0x7F800203);
  CHECK(__vcmpeq4(a, b) == 0xFF && __vsetlts4(a, b) == 0x00010100 && __vcmpgtu2(a, b) == ~0u);
  CHECK(__vavgs4(a, b) == 0x40C00103 && __vavgu4(a, b) == 0x40418103 && __vhaddu4(a, b) == 0x40408003);
  CHECK(__vsads4(a, b) == 126 + 129 + 3 && __vsadu2(a, b) == 0x7E7F + 0xFD00);
  CHECK(__dp2a_lo((int)a, (int)b, 1) == 1 - 253 * 3 + 0x7F80 * 2 && __dp2a_hi(a, b, 0u) == 0xFF03 + 0x7F80);
  CHECK(__dp4a(make_char4(zero - 2, 1, 0, 5), make_char4(3, 4, 9, -1), 10) == 3);

  const double one = zero + 1;
  CHECK(near(erfinv(one / 2), 0.4769362762044699) && near(erfinv(one * -1e-20), -8.862269254527580e-21));
  CHECK(near(normcdfinv(one * 0.975), 1.9599639845400536) && near(normcdfinv(one * 1e-200), -30.205594179579634));
  CHECK(near(erfc(erfcinv(one * 1.6)), 1.6) && normcdfinvf(one / 2) == 0);

  const half three = __float2half(zero + 3), quarter = __float2half(0.25f);
  CHECK(__half2float(__hmul_sat(three, quarter)) == 0.75f && __half2float(__hadd_sat(three, quarter)) == 1);
  CHECK(__half2float(__hfma_relu(three, three, quarter)) == 9.25f);
  CHECK(__low2float(__hfma2_relu(-__half2half2(three), __half2half2(three), __half2half2(quarter))) == 0);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg u32=0
// expect: clean
// result: 0 0 0
