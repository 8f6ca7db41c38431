// Each thread throws pairs of darts, and counts its hits. No state is loaded or stored.

constexpr unsigned MULTIPLIER0 = 0xD2511F53u;
constexpr unsigned MULTIPLIER1 = 0xCD9E8D57u;
constexpr unsigned KEY_STEP0 = 0x9E3779B9u;
constexpr unsigned KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10: four random words that depend only on the counter and the key.
__device__ uint4 philox(uint4 counter, uint2 key) {
  // TODO: copy your ten rounds from step 2.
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
  // TODO: for each pair from 0 to pairs - 1, scramble the counter (pair, i, 0, 0). Words x and y
  //       are one dart, and z and w another.
  // TODO: store the number of hits in hits[i].
}
