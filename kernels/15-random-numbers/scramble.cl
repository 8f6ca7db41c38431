// Turns each of n counters into four random words.

#define MULTIPLIER0 0xD2511F53u
#define MULTIPLIER1 0xCD9E8D57u
#define KEY_STEP0 0x9E3779B9u
#define KEY_STEP1 0xBB67AE85u

// Philox4x32-10: four random words that depend only on the counter and the key.
uint4 philox(uint4 counter, uint2 key) {
  // TODO: ten rounds. Each makes a new counter from the old one and the key, then steps the key.
  return counter;
}

__kernel void scramble(__global const uint4* counters, __global uint4* words, uint n, uint key0,
                       uint key1) {
  const uint i = get_global_id(0);
  if (i < n) words[i] = philox(counters[i], (uint2)(key0, key1));
}
