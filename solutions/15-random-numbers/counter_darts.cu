// Each thread throws pairs of darts, and counts its hits. No state is loaded or stored.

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

// Whether the dart made of two random words lands in the quarter circle of radius 2^15.
__device__ bool is_hit(unsigned first, unsigned second) {
  const unsigned x = (first >> 17) | 1u;
  const unsigned y = (second >> 17) | 1u;
  return x * x + y * y < (1u << 30);
}

__global__ void counter_darts(unsigned* hits, unsigned threads, unsigned pairs, unsigned key0,
                              unsigned key1) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= threads) return;

  const uint2 key = make_uint2(key0, key1);
  unsigned count = 0;
  for (unsigned pair = 0; pair < pairs; ++pair) {
    // No other call in the launch has this counter.
    const uint4 words = philox(make_uint4(pair, i, 0, 0), key);
    if (is_hit(words.x, words.y)) ++count;
    if (is_hit(words.z, words.w)) ++count;
  }
  hits[i] = count;
}
