// CUDA's integer functions and intrinsics.
#pragma once

#define LOCKSTEP_MIN_MAX(Result, A, B)                      \
  LOCKSTEP_ANYWHERE Result min(A a, B b) {                  \
    return __builtin_elementwise_min((Result)a, (Result)b); \
  }                                                         \
  LOCKSTEP_ANYWHERE Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define LOCKSTEP_MIXED_MIN_MAX(Narrow, Wide) \
  LOCKSTEP_MIN_MAX(Narrow, Narrow, Narrow)   \
  LOCKSTEP_MIN_MAX(Wide, Wide, Wide)         \
  LOCKSTEP_MIN_MAX(Wide, Narrow, Wide)       \
  LOCKSTEP_MIN_MAX(Wide, Wide, Narrow)
LOCKSTEP_MIXED_MIN_MAX(int, unsigned)
LOCKSTEP_MIXED_MIN_MAX(long, unsigned long)
LOCKSTEP_MIXED_MIN_MAX(long long, unsigned long long)
LOCKSTEP_MIXED_MIN_MAX(float, double)
LOCKSTEP_BUILTIN unsigned umin(unsigned a, unsigned b) { return min(a, b); }
LOCKSTEP_BUILTIN unsigned umax(unsigned a, unsigned b) { return max(a, b); }
LOCKSTEP_BUILTIN long long llmin(long long a, long long b) { return min(a, b); }
LOCKSTEP_BUILTIN long long llmax(long long a, long long b) { return max(a, b); }
LOCKSTEP_BUILTIN unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return min(a, b);
}
LOCKSTEP_BUILTIN unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return max(a, b);
}

#define LOCKSTEP_ABS(name, T) \
  LOCKSTEP_STANDARD T name(T x) { return __builtin_elementwise_abs(x); }
LOCKSTEP_ABS(abs, int)
LOCKSTEP_ABS(abs, long)
LOCKSTEP_ABS(abs, long long)
LOCKSTEP_ABS(abs, float)
LOCKSTEP_ABS(abs, double)
LOCKSTEP_ABS(labs, long)
LOCKSTEP_ABS(llabs, long long)

LOCKSTEP_BUILTIN int __popc(unsigned x) { return __builtin_popcount(x); }
LOCKSTEP_BUILTIN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
LOCKSTEP_BUILTIN int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
LOCKSTEP_BUILTIN int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
LOCKSTEP_BUILTIN int __ffs(int x) { return __builtin_ffs(x); }
LOCKSTEP_BUILTIN int __ffsll(long long x) { return __builtin_ffsll(x); }
LOCKSTEP_BUILTIN unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
LOCKSTEP_BUILTIN unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

LOCKSTEP_BUILTIN int __mulhi(int a, int b) { return (long)a * b >> 32; }
LOCKSTEP_BUILTIN unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long)a * b >> 32; }
LOCKSTEP_BUILTIN long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
LOCKSTEP_BUILTIN unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
LOCKSTEP_BUILTIN int __mul24(int a, int b) { return (long)(a << 8 >> 8) * (b << 8 >> 8); }
LOCKSTEP_BUILTIN unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xFFFFFF) * (b & 0xFFFFFF);
}
LOCKSTEP_BUILTIN int __hadd(int a, int b) { return ((long)a + b) >> 1; }
LOCKSTEP_BUILTIN int __rhadd(int a, int b) { return ((long)a + b + 1) >> 1; }
LOCKSTEP_BUILTIN unsigned __uhadd(unsigned a, unsigned b) { return ((long)a + b) >> 1; }
LOCKSTEP_BUILTIN unsigned __urhadd(unsigned a, unsigned b) { return ((long)a + b + 1) >> 1; }
LOCKSTEP_BUILTIN unsigned __sad(int a, int b, unsigned c) { return abs((long)a - b) + c; }
LOCKSTEP_BUILTIN unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return abs((long)a - b) + c;
}

LOCKSTEP_BUILTIN unsigned long __lockstep_join(unsigned low, unsigned high) {
  return (unsigned long)high << 32 | low;
}
LOCKSTEP_BUILTIN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) {
  return __lockstep_join(low, high) << min(by, 32u) >> 32;
}
LOCKSTEP_BUILTIN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) {
  return __lockstep_join(low, high) >> min(by, 32u);
}
LOCKSTEP_BUILTIN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return __funnelshift_lc(low, high, by & 31);
}
LOCKSTEP_BUILTIN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return __funnelshift_rc(low, high, by & 31);
}
LOCKSTEP_BUILTIN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int k = 0; k < 4; ++k) {
    result |= (__lockstep_join(low, high) >> 8 * (selector >> 4 * k & 7) & 0xFF) << 8 * k;
  }
  return result;
}
