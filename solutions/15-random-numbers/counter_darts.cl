// Each work-item throws pairs of darts, and counts its hits. No state is loaded or stored.

#define MULTIPLIER0 0xD2511F53u
#define MULTIPLIER1 0xCD9E8D57u
#define KEY_STEP0 0x9E3779B9u
#define KEY_STEP1 0xBB67AE85u

// Philox4x32-10: four random words that depend only on the counter and the key.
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
  uint count = 0;
  for (uint pair = 0; pair < pairs; ++pair) {
    // No other call in the launch has this counter.
    const uint4 words = philox((uint4)(pair, i, 0, 0), key);
    if (is_hit(words.x, words.y)) ++count;
    if (is_hit(words.z, words.w)) ++count;
  }
  hits[i] = count;
}
