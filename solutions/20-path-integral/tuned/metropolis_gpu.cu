// The lesson's sweeps, shaped for a GPU. They hardly touch memory, so the only way to go faster is
// to spend fewer instructions on a move. A thread keeps its two sites in registers, and the change
// in the action takes no division. Most of what is left is Philox.
//
// The host defines THREADS, the size of a block, which is half the number of sites.

constexpr unsigned MULTIPLIER0 = 0xD2511F53u;
constexpr unsigned MULTIPLIER1 = 0xCD9E8D57u;
constexpr unsigned KEY_STEP0 = 0x9E3779B9u;
constexpr unsigned KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10, from lesson 15.
__device__ uint4 philox(uint4 counter, uint2 key) {
  for (int turn = 0; turn < 10; ++turn) {
    const unsigned high0 = __umulhi(MULTIPLIER0, counter.x);
    const unsigned high1 = __umulhi(MULTIPLIER1, counter.z);
    const unsigned low0 = MULTIPLIER0 * counter.x;
    const unsigned low1 = MULTIPLIER1 * counter.z;
    counter = make_uint4(high1 ^ counter.y ^ key.x, low1, high0 ^ counter.w ^ key.y, low0);
    key.x += KEY_STEP0;
    key.y += KEY_STEP1;
  }
  return counter;
}

// From 0 up to 1, but never 1.
__device__ float fraction(unsigned word) { return (word >> 8) * (1.0f / 16777216); }

// The local action at `moved` less that at x, with the factor (moved - x) taken out of each term.
// `stiffness` is 1 / spacing, and `around` is the sum of the two neighbours.
__device__ float change_of(float x, float moved, float around, float stiffness, float square_factor,
                           float fourth_factor) {
  const float factor = square_factor + fourth_factor * (moved * moved + x * x);
  return (moved - x) * ((moved + x) * factor - stiffness * around);
}

__global__ void metropolis_gpu(float2* __restrict__ paths, unsigned* __restrict__ accepted,
                               unsigned first_sweep, unsigned sweeps, unsigned key0, unsigned key1,
                               float spacing, float coupling, float reach) {
  __shared__ float shown[2][THREADS];
  const unsigned chain = blockIdx.x;
  const unsigned t = threadIdx.x;
  const uint2 key = make_uint2(key0, key1);

  const float stiffness = 1.0f / spacing;
  const float square_factor = stiffness + spacing / 2;
  const float fourth_factor = spacing * coupling;

  // Each site has one neighbour in this thread. The even site's other one belongs to the thread
  // before, and the odd site's to the thread after.
  const float2 pair = paths[chain * THREADS + t];
  float own[2] = {pair.x, pair.y};
  const unsigned other[2] = {t == 0 ? THREADS - 1 : t - 1, t + 1 == THREADS ? 0 : t + 1};

  unsigned count = 0;
  for (unsigned sweep = first_sweep; sweep < first_sweep + sweeps; ++sweep) {
    const uint4 words = philox(make_uint4(sweep, t, chain, 0), key);

#pragma unroll
    for (unsigned odd = 0; odd < 2; ++odd) {
      // Show the site that stands still. Even and odd sites have a row each, so there is no bank
      // conflict, and a row is not written again until another barrier has passed.
      shown[odd][t] = own[1 - odd];
      __syncthreads();
      const float around = own[1 - odd] + shown[odd][other[odd]];

      const float u = fraction(odd == 0 ? words.x : words.z);
      const float v = fraction(odd == 0 ? words.y : words.w);
      const float x = own[odd];
      const float moved = x + reach * (2 * u - 1);
      const float change = change_of(x, moved, around, stiffness, square_factor, fourth_factor);

      // __expf is a little less exact than expf, and far shorter.
      const bool passes = v < __expf(-change);
      own[odd] = passes ? moved : x;
      count += passes ? 1 : 0;
    }
  }

  paths[chain * THREADS + t] = make_float2(own[0], own[1]);
  accepted[chain * THREADS + t] += count;
}
