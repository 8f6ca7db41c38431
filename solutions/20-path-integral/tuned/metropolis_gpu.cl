// The lesson's sweeps, shaped for a GPU. They hardly touch memory, so the only way to go faster is
// to spend fewer instructions on a move. A work-item keeps its two sites in registers, and the
// change in the action takes no division. Most of what is left is Philox.
//
// The host defines THREADS, the size of a work-group, which is half the number of sites.

#define MULTIPLIER0 0xD2511F53u
#define MULTIPLIER1 0xCD9E8D57u
#define KEY_STEP0 0x9E3779B9u
#define KEY_STEP1 0xBB67AE85u

// Philox4x32-10, from lesson 15.
uint4 philox(uint4 counter, uint2 key) {
  for (int turn = 0; turn < 10; ++turn) {
    const uint high0 = mul_hi(MULTIPLIER0, counter.x);
    const uint high1 = mul_hi(MULTIPLIER1, counter.z);
    const uint low0 = MULTIPLIER0 * counter.x;
    const uint low1 = MULTIPLIER1 * counter.z;
    counter = (uint4)(high1 ^ counter.y ^ key.x, low1, high0 ^ counter.w ^ key.y, low0);
    key.x += KEY_STEP0;
    key.y += KEY_STEP1;
  }
  return counter;
}

// From 0 up to 1, but never 1.
float fraction(uint word) { return (word >> 8) * (1.0f / 16777216); }

// The local action at `moved` less that at x, with the factor (moved - x) taken out of each term.
// `stiffness` is 1 / spacing, and `around` is the sum of the two neighbours.
float change_of(float x, float moved, float around, float stiffness, float square_factor,
                float fourth_factor) {
  const float factor = square_factor + fourth_factor * (moved * moved + x * x);
  return (moved - x) * ((moved + x) * factor - stiffness * around);
}

__kernel void metropolis_gpu(__global float2* restrict paths, __global uint* restrict accepted,
                             uint first_sweep, uint sweeps, uint key0, uint key1, float spacing,
                             float coupling, float reach) {
  __local float shown[2][THREADS];
  const uint chain = get_group_id(0);
  const uint t = get_local_id(0);
  const uint2 key = (uint2)(key0, key1);

  const float stiffness = 1.0f / spacing;
  const float square_factor = stiffness + spacing / 2;
  const float fourth_factor = spacing * coupling;

  // Each site has one neighbour in this work-item. The even site's other one belongs to the
  // work-item before, and the odd site's to the work-item after.
  const float2 pair = paths[chain * THREADS + t];
  float own[2] = {pair.x, pair.y};
  const uint other[2] = {t == 0 ? THREADS - 1 : t - 1, t + 1 == THREADS ? 0 : t + 1};

  uint count = 0;
  for (uint sweep = first_sweep; sweep < first_sweep + sweeps; ++sweep) {
    const uint4 words = philox((uint4)(sweep, t, chain, 0), key);

#pragma unroll
    for (uint odd = 0; odd < 2; ++odd) {
      // Show the site that stands still. Even and odd sites have a row each, so there is no bank
      // conflict, and a row is not written again until another barrier has passed.
      shown[odd][t] = own[1 - odd];
      barrier(CLK_LOCAL_MEM_FENCE);
      const float around = own[1 - odd] + shown[odd][other[odd]];

      const float u = fraction(odd == 0 ? words.x : words.z);
      const float v = fraction(odd == 0 ? words.y : words.w);
      const float x = own[odd];
      const float moved = x + reach * (2 * u - 1);
      const float change = change_of(x, moved, around, stiffness, square_factor, fourth_factor);

      // native_exp is a little less exact than exp, and far shorter.
      const bool passes = v < native_exp(-change);
      own[odd] = passes ? moved : x;
      count += passes ? 1 : 0;
    }
  }

  paths[chain * THREADS + t] = (float2)(own[0], own[1]);
  accepted[chain * THREADS + t] += count;
}
