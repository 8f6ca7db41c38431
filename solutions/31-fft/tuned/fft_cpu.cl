// Transforms rows of N complex numbers. Each work-item takes a share of the rows, 16 butterflies at
// a time, and a row stays in the L1 cache from its first pass to its last.
//
// Real and imaginary parts are kept in separate vectors, so that a complex product needs no
// shuffles. Once the span is 16 or more, a pass only moves whole vectors. The four passes before
// that interleave their two results in runs of 1, 2, 4 and 8.

#ifndef N
#define N 1024
#endif
#define VECTORS (N / 16)
#define HALF (VECTORS / 2)

// 16 complex numbers.
typedef struct {
  float16 re, im;
} Numbers;

#define INLINE static inline __attribute__((always_inline))

INLINE Numbers load(__global const float16* from) {
  const float16 a = from[0];
  const float16 b = from[1];
  return (Numbers){(float16)(a.even, b.even), (float16)(a.odd, b.odd)};
}

// a and b, interleaved in runs of `run` lanes.
INLINE float16 weave(float8 a, float8 b, uint run) {
  if (run == 1)
    return (float16)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6,
                     b.s6, a.s7, b.s7);
  if (run == 2) return (float16)(a.s01, b.s01, a.s23, b.s23, a.s45, b.s45, a.s67, b.s67);
  if (run == 4) return (float16)(a.lo, b.lo, a.hi, b.hi);
  return (float16)(a, b);
}

INLINE void store(__global float16* to, Numbers v, float scale) {
  const float16 re = v.re * scale;
  const float16 im = v.im * scale;
  to[0] = weave(re.lo, im.lo, 1);
  to[1] = weave(re.hi, im.hi, 1);
}

// Replaces a and b by a + w b and a - w b.
INLINE void butterfly(Numbers* a, Numbers* b, Numbers w) {
  const float16 re = w.re * b->re - w.im * b->im;
  const float16 im = w.re * b->im + w.im * b->re;
  *b = (Numbers){a->re - re, a->im - im};
  *a = (Numbers){a->re + re, a->im + im};
}

// A butterfly whose span is below 16. It leaves the 32 results in order, in a and then b.
INLINE void narrow_butterfly(Numbers* a, Numbers* b, Numbers w, uint span) {
  butterfly(a, b, w);
  const Numbers low = {weave(a->re.lo, b->re.lo, span), weave(a->im.lo, b->im.lo, span)};
  *b = (Numbers){weave(a->re.hi, b->re.hi, span), weave(a->im.hi, b->im.hi, span)};
  *a = low;
}

// The twiddles of a span below 16, repeated to fill the lanes.
INLINE Numbers narrow_twiddles(__global const float* twiddles, uint span, float direction) {
  float re[16], im[16];
  for (uint lane = 0; lane < 16; ++lane) {
    re[lane] = twiddles[2 * (span + lane % span)];
    im[lane] = direction * twiddles[2 * (span + lane % span) + 1];
  }
  return (Numbers){vload16(0, re), vload16(0, im)};
}

// Two passes, of spans `span` and 2 span, on the vectors that lie a quarter of the row apart.
INLINE void two_narrow_passes(Numbers v[4], const Numbers* w, uint span) {
  narrow_butterfly(&v[0], &v[2], w[0], span);
  narrow_butterfly(&v[1], &v[3], w[0], span);
  narrow_butterfly(&v[0], &v[1], w[1], 2 * span);
  narrow_butterfly(&v[2], &v[3], w[1], 2 * span);
}

__kernel void fft_cpu(__global const float16* restrict source, __global float16* restrict target,
                      __global const float16* restrict twiddles, uint rows, float direction) {
  Numbers narrow[4];
  for (uint pass = 0; pass < 4; ++pass)
    narrow[pass] = narrow_twiddles((__global const float*)twiddles, 1 << pass, direction);
  Numbers wide[VECTORS];
  for (uint i = 1; i < VECTORS; ++i) {
    wide[i] = load(twiddles + 2 * i);
    wide[i].im *= direction;
  }
  const float scale = direction > 0.0f ? 1.0f / N : 1.0f;

  Numbers line[2][VECTORS];
  const size_t end = (get_global_id(0) + 1) * rows / get_global_size(0);
  for (size_t row = get_global_id(0) * rows / get_global_size(0); row < end; ++row) {
    __global const float16* in = source + row * 2 * VECTORS;
    __global float16* out = target + row * 2 * VECTORS;
    Numbers v[4];
    for (uint j = 0; j < VECTORS / 4; ++j) {
#pragma unroll
      for (uint q = 0; q < 4; ++q) v[q] = load(in + 2 * (j + q * VECTORS / 4));
      two_narrow_passes(v, narrow, 1);
#pragma unroll
      for (uint q = 0; q < 4; ++q) line[0][4 * j + q] = v[q];
    }
    for (uint j = 0; j < VECTORS / 4; ++j) {
#pragma unroll
      for (uint q = 0; q < 4; ++q) v[q] = line[0][j + q * VECTORS / 4];
      two_narrow_passes(v, narrow + 2, 4);
#pragma unroll
      for (uint q = 0; q < 4; ++q) line[1][4 * j + q] = v[q];
    }

    // From here on, a span counts vectors.
    uint from = 1;
    for (uint span = 1; span < HALF; span *= 2) {
      for (uint j = 0; j < HALF; ++j) {
        const uint k = j & (span - 1);
        Numbers a = line[from][j];
        Numbers b = line[from][j + HALF];
        butterfly(&a, &b, wide[span + k]);
        line[1 - from][2 * j - k] = a;
        line[1 - from][2 * j - k + span] = b;
      }
      from = 1 - from;
    }
    for (uint j = 0; j < HALF; ++j) {
      Numbers a = line[from][j];
      Numbers b = line[from][j + HALF];
      butterfly(&a, &b, wide[HALF + j]);
      store(out + 2 * j, a, scale);
      store(out + 2 * (j + HALF), b, scale);
    }
  }
}
