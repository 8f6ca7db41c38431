// Turns each of n counters into four random words.

constexpr unsigned MULTIPLIER0 = 0xD2511F53u;
constexpr unsigned MULTIPLIER1 = 0xCD9E8D57u;
constexpr unsigned KEY_STEP0 = 0x9E3779B9u;
constexpr unsigned KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10: four random words that depend only on the counter and the key.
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

__global__ void scramble(const uint4* counters, uint4* words, unsigned n, unsigned key0,
                         unsigned key1) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) words[i] = philox(counters[i], make_uint2(key0, key1));
}
