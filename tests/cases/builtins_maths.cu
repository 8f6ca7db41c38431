// CUDA's maths functions, against values from their definitions.

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__
#define BOTH(name, want, ...) \
  CHECK(near(name##f(__VA_ARGS__), want, 2e-6) && near(name(__VA_ARGS__), want, 4e-15))
#define ONE(name, x, want)           \
  BOTH(name, want, x * (double)one); \
  CHECK(sizeof(name(one)) == 4 && near(name((float)x * one), want, 2e-6))
#define TWO(name, x, y, want)           \
  BOTH(name, want, x * (double)one, y); \
  CHECK(sizeof(name(one, one)) == 4 && near(name((float)x * one, (float)y), want, 2e-6))

__device__ bool near(double got, double want, double tolerance) {
  return fabs(got - want) <= tolerance * fmax(1.0, fabs(want));
}
__device__ bool is_minus_zero(double x) { return x == 0 && signbit(x); }
__device__ bool is_plus_zero(double x) { return x == 0 && !signbit(x); }

__global__ void maths(int* report, float one) {
  ONE(sqrt, 0.6875, 0.82915619758885);
  ONE(exp, 0.328125, 1.3883625067566268);
  ONE(expm1, 0.8125, 1.2535347872132085);
  ONE(log, 0.421875, -0.8630462173553428);
  ONE(log2, 0.859375, -0.2186402864753404);
  ONE(log10, 0.765625, -0.11598389395537351);
  ONE(log1p, 0.90625, 0.6451379613735847);
  ONE(erf, 0.8125, 0.749464025586362);
  ONE(erfc, 0.71875, 0.3094075312996732);
  ONE(sin, 0.59375, 0.5594731312473669);
  ONE(cos, 0.09375, 0.9956086864580017);
  ONE(tan, 0.90625, 1.2764618289823835);
  ONE(lgamma, 0.53125, 0.5133329188478942);
  ONE(asin, 0.84375, 1.0042319961738184);
  ONE(acos, 0.3125, 1.252972622867016);
  ONE(atan, 0.71875, 0.6231993299340659);
  ONE(sinh, 0.125, 0.12532577524111546);
  ONE(cosh, 0.234375, 1.0275917793018812);
  ONE(tanh, 0.1875, 0.18533319990813948);
  ONE(asinh, 0.4375, 0.424624113151299);
  ONE(atanh, 0.546875, 0.6139120100740579);
  ONE(exp2, 0.3125, 1.241857812073484);
  ONE(exp10, 0.453125, 2.838735964758755);
  ONE(cbrt, 0.609375, 0.8478028607535417);
  ONE(tgamma, 0.171875, 5.38840698827282);
  ONE(rsqrt, 0.640625, 1.2493900951088486);
  ONE(rcbrt, 0.3125, 1.4736125994561546);
  ONE(normcdf, 0.078125, 0.5311356895782755);
  ONE(sinpi, 0.796875, 0.5956993044924335);
  ONE(cospi, 0.28125, 0.6343932841636455);
  ONE(acosh, 2.5, 1.566799236972411);
  ONE(sinpi, -7.25, 0.7071067811865476);
  ONE(cospi, 1001.25, -0.7071067811865476);
  ONE(tgamma, -1.5, 2.3632718012073544);
  ONE(logb, 40, 5);
  ONE(fabs, -2.5, 2.5);
  ONE(floor, -2.5, -3);
  ONE(ceil, -2.5, -2);
  ONE(trunc, -2.75, -2);
  ONE(round, -2.5, -3);
  ONE(rint, 2.5, 2);
  ONE(nearbyint, 3.5, 4);
  ONE(cbrt, -27, -3);
  TWO(pow, 5.75, -1.5, 0.07252675271550427);
  TWO(atan2, 5.75, -1.5, 1.825978717415715);
  TWO(hypot, 5.75, -1.5, 5.942432162002357);
  TWO(fmod, 5.75, -1.5, 1.25);
  TWO(remainder, 5.75, -1.5, -0.25);
  TWO(fdim, 5.75, -1.5, 7.25);
  TWO(fmin, 5.75, -1.5, -1.5);
  TWO(fmax, 5.75, -1.5, 5.75);
  TWO(copysign, 5.75, -1.5, -5.75);
  BOTH(rhypot, 0.2, 3 * one, 4);
  BOTH(norm3d, 7, 2 * one, 3, -6);
  BOTH(rnorm3d, 0.14285714285714285, 2 * one, 3, -6);
  BOTH(norm4d, 5, 1 * one, 2, -2, 4);
  BOTH(fma, 5, 2 * (double)one, 3.0, -1.0);
  BOTH(ldexp, 0.75, 3 * (double)one, -2);
  BOTH(scalbn, 48, 3 * (double)one, 4);
  CHECK(near(__expf(0.75f * one), 2.11700002, 4e-6));
  CHECK(near(__exp10f(0.75f * one), 5.62341325, 4e-6));
  CHECK(near(__logf(0.75f * one), -0.287682072, 4e-6));
  CHECK(near(__log2f(0.75f * one), -0.415037499, 4e-6));
  CHECK(near(__log10f(0.75f * one), -0.124938737, 4e-6));
  CHECK(near(__sinf(0.75f * one), 0.68163876, 4e-6));
  CHECK(near(__cosf(0.75f * one), 0.731688869, 4e-6));
  CHECK(near(__tanf(0.75f * one), 0.93159646, 4e-6));
  CHECK(near(__tanhf(0.75f * one), 0.635148952, 1e-3));

  const float zero = one - 1, inf = one / zero, none = zero * inf;
  float s, c;
  double ds, dc;
  int power;
  CHECK(near(__powf(3 * one, 2.5f), 15.5884573, 4e-6));
  CHECK(near(__fdividef(one, 3), 1 / 3.0, 3e-7) && near(fdividef(one, 3), 1 / 3.0, 3e-7));
  CHECK(sincosf(one, &s, &c), near(s, 0.841470985, 3e-7) && near(c, 0.540302306, 3e-7));
  CHECK(__sincosf(one, &s, &c), near(s, 0.841470985, 1e-6) && near(c, 0.540302306, 1e-6));
  CHECK(sincos(one * 1.0, &ds, &dc), near(ds, 0.8414709848078965, 1e-15) && dc > 0.54);
  CHECK(sincospif(one / 2, &s, &c), s == 1 && c == 0);
  CHECK(sincospi(one * 3.0, &ds, &dc), ds == 0 && dc == -1);
  CHECK(modff(-2.75f * one, &s) == -0.75f && s == -2);
  CHECK(is_minus_zero(modf(-1.0 * inf, &ds)) && ds == -inf);
  CHECK(frexpf(-40 * one, &power) == -0.625f && power == 6);
  CHECK(frexp(0x1p-1070 * one, &power) == 0.5 && power == -1069);
  CHECK(frexpf(zero, &power) == 0 && power == 0);
  CHECK(ilogbf(40 * one) == 5 && ilogb(0.1 * one) == -4);
  CHECK(ilogbf(zero) == -2147483647 - 1 && ilogbf(inf) == 2147483647 && ilogbf(none) < 0);
  CHECK(nextafterf(one, 2) == 1 + 0x1p-23f && nextafter(1.0 * one, 0.0) == 1 - 0x1p-53);
  CHECK(lrintf(2.5f * one) == 2 && llrint(-3.5 * one) == -4 && lrint(0.5 * one) == 0);
  CHECK(lroundf(2.5f * one) == 3 && llround(-0.5 * one) == -1 && llroundf(1e10f * one) == 1e10);
  CHECK(isnan(none) && isinf(-inf) && !isfinite(inf) && isfinite(one) && signbit(-zero));
  CHECK(isnan(nanf("")) && isnan(nan("")) && isnan(sqrtf(-one)) && isnan(sinpif(inf)));
  CHECK(fminf(none, one) == 1 && fmaxf(one, none) == 1 && min(none, one) == 1);
  CHECK(rsqrtf(zero) == inf && rsqrtf(-zero) == -inf && rsqrtf(inf) == 0 &&
        rcbrtf(-zero) == -inf);
  CHECK(is_minus_zero(sinpif(-zero)) && is_plus_zero(cospif(one / 2)) && cospi(1e300 * one) == 1);
  CHECK(normcdff(-inf) == 0 && normcdff(inf) == 1 && logf(zero) == -inf && powf(none, zero) == 1);
  CHECK(near(sinpi(1 - 0x1p-30 * one) * 0x1p30, 3.141592653589793, 1e-15));
  CHECK(near(cospi(0.5 - 0x1p-30 * one) * 0x1p30, 3.141592653589793, 1e-15));
  CHECK(near(norm3df(3e30f * one, 4e30f, 0), 5e30, 1e-6) && rhypotf(inf, none) == 0);
  CHECK(near(rhypotf(3e38f * one, 3e38f) * 1e39, 2.3570226, 1e-5));
  CHECK(near(pow(2 * one, 10), 1024, 1e-6) && sizeof(pow(one, 2.0)) == 8);
  CHECK(abs(-1.5f * one) == 1.5f && abs(-2.5 * one) == 2.5 && max(one, 2.5) == 2.5);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg f32=1
// expect: clean
// result: 0 0 0
// also: not-a-number 91,115,118
