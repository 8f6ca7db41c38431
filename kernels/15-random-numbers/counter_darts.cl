// Each work-item throws pairs of darts, and counts its hits. No state is loaded or stored.

#define MULTIPLIER0 0xD2511F53u
#define MULTIPLIER1 0xCD9E8D57u
#define KEY_STEP0 0x9E3779B9u
#define KEY_STEP1 0xBB67AE85u

// Philox4x32-10: four random words that depend only on the counter and the key.
uint4 philox(uint4 counter, uint2 key) {
  // TODO: copy your ten rounds from step 2.
  return counter;
}

// Whether the dart made of two random words lands in the quarter circle of radius 2^15.
bool is_hit(uint first, uint second) {
  const uint x = (first >> 17) | 1u;
  const uint y = (second >> 17) | 1u;
  return x * x + y * y < (1u << 30);
}

__kernel void counter_darts(__global uint* hits, uint threads, uint pairs, uint key0, uint key1) {
  const uint i = get_global_id(0);
  if (i >= threads) return;

  const uint2 key = (uint2)(key0, key1);
  // TODO: for each pair from 0 to pairs - 1, scramble the counter (pair, i, 0, 0). Words x and y
  //       are one dart, and z and w another.
  // TODO: store the number of hits in hits[i].
}
