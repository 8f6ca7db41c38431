// Turns each of n counters into four random words.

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

__kernel void scramble(__global const uint4* counters, __global uint4* words, uint n, uint key0,
                       uint key1) {
  const uint i = get_global_id(0);
  if (i < n) words[i] = philox(counters[i], (uint2)(key0, key1));
}
