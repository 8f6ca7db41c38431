// Transforms rows of N complex numbers, with a work-group of N / 4 for each row.
//
// Each work-item does two of the lesson's passes at once on four numbers in its registers, which
// halves the barriers and the traffic through local memory. The first round reads global memory
// and the last writes it, both coalesced. N is a constant, so the rounds can be unrolled.

#ifndef N
#define N 1024
#endif
#define QUARTER (N / 4)

// The product of two complex numbers.
float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

float2 turned(float2 w, float direction) { return (float2)(w.x, direction * w.y); }

// Where number i is kept. The first two rounds write with strides of 4 and 16, and this spreads
// them over all the banks. It only shuffles each run of 16, so the reads stay free of conflicts.
uint scattered(uint i) { return i ^ (5 * ((i >> 4) & 3)); }

__kernel void fft_gpu(__global const float2* restrict source, __global float2* restrict target,
                      __global const float2* restrict twiddles, float direction) {
  __local float2 line[2][N];

  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * N + t;

  float2 v[4];
  for (uint q = 0; q < 4; ++q) v[q] = source[first + q * QUARTER];

  uint side = 0;
#pragma unroll
  for (uint span = 1; span <= QUARTER; span *= 4) {
    const uint k = t & (span - 1);
    const float2 inner = turned(twiddles[span + k], direction);
    const float2 outer = turned(twiddles[2 * span + k], direction);
    // A quarter turn further round.
    const float2 beyond = (float2)(-direction * outer.y, direction * outer.x);

    const float2 a = times(inner, v[2]);
    const float2 b = times(inner, v[3]);
    const float2 c = times(outer, v[1] + b);
    const float2 d = times(beyond, v[1] - b);
    const float2 sum = v[0] + a;
    const float2 difference = v[0] - a;
    v[0] = sum + c;
    v[1] = difference + d;
    v[2] = sum - c;
    v[3] = difference - d;
    // After the last round, each number is already with the work-item that stores it.
    if (span == QUARTER) break;

    for (uint q = 0; q < 4; ++q) line[side][scattered(4 * t - 3 * k + q * span)] = v[q];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint q = 0; q < 4; ++q) v[q] = line[side][scattered(t + q * QUARTER)];
    side = 1 - side;
  }

  // If N is not a power of four, one of the lesson's passes is left.
  if ((N & 0x5555) == 0) {
    for (uint q = 0; q < 2; ++q) {
      const float2 odd = times(turned(twiddles[N / 2 + t + q * QUARTER], direction), v[q + 2]);
      v[q + 2] = v[q] - odd;
      v[q] = v[q] + odd;
    }
  }

  const float scale = direction > 0.0f ? 1.0f / N : 1.0f;
  for (uint q = 0; q < 4; ++q) target[first + q * QUARTER] = v[q] * scale;
}
