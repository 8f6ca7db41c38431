// Transforms rows of N complex numbers, with a block of N / 4 for each row.
//
// Each thread does two of the lesson's passes at once on four numbers in its registers, which
// halves the barriers and the traffic through shared memory. The first round reads global memory
// and the last writes it, both coalesced. N is a constant, so the rounds can be unrolled.

#ifndef N
#define N 1024
#endif
#define QUARTER (N / 4)

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 operator*(float2 a, float s) { return make_float2(a.x * s, a.y * s); }

// The product of two complex numbers.
__device__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__device__ float2 turned(float2 w, float direction) { return make_float2(w.x, direction * w.y); }

// Where number i is kept. The first two rounds write with strides of 4 and 16, and this spreads
// them over all the banks. It only shuffles each run of 16, so the reads stay free of conflicts.
__device__ unsigned scattered(unsigned i) { return i ^ (5 * ((i >> 4) & 3)); }

__global__ void fft_gpu(const float2* __restrict__ source, float2* __restrict__ target,
                        const float2* __restrict__ twiddles, float direction) {
  __shared__ float2 line[2][N];

  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * N + t;

  float2 v[4];
  for (unsigned q = 0; q < 4; ++q) v[q] = source[first + q * QUARTER];

  unsigned side = 0;
#pragma unroll
  for (unsigned span = 1; span <= QUARTER; span *= 4) {
    const unsigned k = t & (span - 1);
    const float2 inner = turned(twiddles[span + k], direction);
    const float2 outer = turned(twiddles[2 * span + k], direction);
    // A quarter turn further round.
    const float2 beyond = make_float2(-direction * outer.y, direction * outer.x);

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
    // After the last round, each number is already with the thread that stores it.
    if (span == QUARTER) break;

    for (unsigned q = 0; q < 4; ++q) line[side][scattered(4 * t - 3 * k + q * span)] = v[q];
    __syncthreads();
    for (unsigned q = 0; q < 4; ++q) v[q] = line[side][scattered(t + q * QUARTER)];
    side = 1 - side;
  }

  // If N is not a power of four, one of the lesson's passes is left.
  if ((N & 0x5555) == 0) {
    for (unsigned q = 0; q < 2; ++q) {
      const float2 odd = times(turned(twiddles[N / 2 + t + q * QUARTER], direction), v[q + 2]);
      v[q + 2] = v[q] - odd;
      v[q] = v[q] + odd;
    }
  }

  const float scale = direction > 0.0f ? 1.0f / N : 1.0f;
  for (unsigned q = 0; q < 4; ++q) target[first + q * QUARTER] = v[q] * scale;
}
