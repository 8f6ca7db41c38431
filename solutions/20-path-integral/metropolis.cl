// Each work-group takes one chain through `sweeps` sweeps, with its path in local memory.
// It has sites / 2 work-items, and work-item t looks after sites 2t and 2t + 1.
// The host defines MAX_SITES, and REAL as float or double.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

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

REAL potential(REAL x, REAL coupling) {
  const REAL square = x * x;
  return square / 2 + coupling * square * square;
}

// The terms of the action that depend on x: its two links and its own potential.
REAL local_action(REAL left, REAL x, REAL right, REAL spacing, REAL coupling) {
  const REAL links = (x - left) * (x - left) + (right - x) * (right - x);
  return links / (2 * spacing) + spacing * potential(x, coupling);
}

__kernel void metropolis(__global REAL* paths, __global uint* accepted, uint sites,
                         uint first_sweep, uint sweeps, uint key0, uint key1, float spacing,
                         float coupling, float reach) {
  __local REAL path[MAX_SITES];
  const uint chain = get_group_id(0);
  const uint t = get_local_id(0);
  const uint threads = sites / 2;
  const uint2 key = (uint2)(key0, key1);

  for (uint site = t; site < sites; site += threads) path[site] = paths[chain * sites + site];
  barrier(CLK_LOCAL_MEM_FENCE);

  uint count = 0;
  for (uint sweep = first_sweep; sweep < first_sweep + sweeps; ++sweep) {
    // No other call in the whole simulation has this counter.
    const uint4 words = philox((uint4)(sweep, t, chain, 0), key);

    // While the even sites move, their neighbours are odd and stand still. Then the other way.
    for (uint odd = 0; odd < 2; ++odd) {
      const uint site = 2 * t + odd;
      const REAL u = fraction(odd == 0 ? words.x : words.z);
      const REAL v = fraction(odd == 0 ? words.y : words.w);

      // A test is cheaper than step 1's remainder, which takes a division.
      const REAL left = path[site == 0 ? sites - 1 : site - 1];
      const REAL right = path[site + 1 == sites ? 0 : site + 1];
      const REAL x = path[site];
      const REAL moved = x + reach * (2 * u - 1);
      const REAL before = local_action(left, x, right, spacing, coupling);
      const REAL after = local_action(left, moved, right, spacing, coupling);
      const REAL change = after - before;

      // A move that lowers the action always passes, since v is less than 1.
      if (v < exp(-change)) {
        path[site] = moved;
        ++count;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }

  for (uint site = t; site < sites; site += threads) paths[chain * sites + site] = path[site];
  accepted[chain * threads + t] += count;
}
