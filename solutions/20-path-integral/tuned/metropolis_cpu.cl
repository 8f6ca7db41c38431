// The sweeps shaped for a processor. A core gains nothing from barriers, and much from its vector
// unit. So each work-item takes 16 whole chains, one in each lane of a float16, and visits the
// sites in turn. It draws the same random numbers as the lesson's kernel, and makes the same moves.
//
// The host defines MAX_SITES.

// Philox4x32-10 of sixteen counters, in place.
__attribute__((always_inline)) void philox(uint16* x, uint16* y, uint16* z, uint16* w, uint key0,
                                           uint key1) {
#pragma unroll
  for (int turn = 0; turn < 10; ++turn) {
    const ulong16 product0 = convert_ulong16(*x) * 0xD2511F53ul;
    const ulong16 product1 = convert_ulong16(*z) * 0xCD9E8D57ul;
    *x = convert_uint16(product1 >> 32) ^ *y ^ key0;
    *y = convert_uint16(product1);
    *z = convert_uint16(product0 >> 32) ^ *w ^ key1;
    *w = convert_uint16(product0);
    key0 += 0x9E3779B9u;
    key1 += 0xBB67AE85u;
  }
}

float16 fraction(uint16 word) { return convert_float16(as_int16(word >> 8)) * (1.0f / 16777216); }

// exp(-change) to about 1e-6, for changes that matter: a power of two times a short series.
float16 odds(float16 change) {
  const float16 power = fmin(fmax(change * -1.44269504f, -100.0f), 1.0f);
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits.
  const float16 shifted = power + 12582912.0f;
  const float16 r = (power - (shifted - 12582912.0f)) * 0.693147181f;
  const float16 series =
      1 +
      r * (1 + r * (0.5f + r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720))))));
  return as_float16(as_uint16(series) + (as_uint16(shifted) << 23));
}

// Updates one site of each chain, and returns -1 in the lanes where it moved.
int16 update(float16* x, float16 neighbours, uint16 proposal, uint16 verdict, float spacing,
             float coupling, float reach) {
  const float16 moved = *x + reach * (2 * fraction(proposal) - 1);
  // The difference of the two local actions, with the common factors taken out.
  const float16 sum = moved + *x;
  const float16 slope = (sum - neighbours) * (1 / spacing) +
                        sum * spacing * (0.5f + coupling * (moved * moved + *x * *x));
  const int16 accept = fraction(verdict) < odds((moved - *x) * slope);
  *x = accept ? moved : *x;
  return accept;
}

__kernel void metropolis_cpu(__global float* paths, __global uint* accepted, uint chains,
                             uint sites, uint first_sweep, uint sweeps, uint key0, uint key1,
                             float spacing, float coupling, float reach) {
  const uint first = get_global_id(0) * 16;
  const uint16 chain = first + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const uint threads = sites / 2;

  // Spare lanes repeat the last chain, and are not stored.
  float16 path[MAX_SITES];
  for (uint lane = 0; lane < 16; ++lane) {
    __global const float* from = paths + min(first + lane, chains - 1) * sites;
    for (uint site = 0; site < sites; ++site) ((float*)path)[site * 16 + lane] = from[site];
  }
  int16 counts[MAX_SITES / 2];
  for (uint t = 0; t < threads; ++t) counts[t] = 0;

  uint16 words[4][MAX_SITES / 2];
  for (uint sweep = first_sweep; sweep < first_sweep + sweeps; ++sweep) {
    for (uint t = 0; t < threads; ++t) {
      uint16 x = sweep, y = t, z = chain, w = 0;
      philox(&x, &y, &z, &w, key0, key1);
      words[0][t] = x;
      words[1][t] = y;
      words[2][t] = z;
      words[3][t] = w;
    }
    for (uint odd = 0; odd < 2; ++odd) {
      for (uint t = 0; t < threads; ++t) {
        const uint site = 2 * t + odd;
        const float16 neighbours =
            path[site == 0 ? sites - 1 : site - 1] + path[site + 1 == sites ? 0 : site + 1];
        counts[t] -= update(&path[site], neighbours, words[2 * odd][t], words[2 * odd + 1][t],
                            spacing, coupling, reach);
      }
    }
  }

  for (uint lane = 0; lane < min(16u, chains - first); ++lane) {
    for (uint site = 0; site < sites; ++site) {
      paths[(first + lane) * sites + site] = ((float*)path)[site * 16 + lane];
    }
    for (uint t = 0; t < threads; ++t) {
      accepted[(first + lane) * threads + t] += ((int*)counts)[t * 16 + lane];
    }
  }
}
