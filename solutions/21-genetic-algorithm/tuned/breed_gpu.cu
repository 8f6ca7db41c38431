// A whole generation in one launch, shaped for a GPU. A thread takes its child through selection,
// crossover, mutation and evaluation in registers, so each gene is written once and never read
// back.
//
// Parents are scattered, and a scattered load costs a whole sector however little of it is used. So
// genes are stored in fours: genes 4q to 4q + 3 of individual i are quads[q * n + i]. Two loads
// then bring what took four. `costs` has a row of n for each generation.
//
// The host defines GROUP_SIZE, and GENES, the length of a chromosome.

constexpr unsigned QUADS = (GENES + 3) / 4;
constexpr unsigned COIN_WORDS = (GENES + 31) / 32;

// The generator from lesson 15.
__device__ unsigned tausworthe(unsigned z, int s1, int s2, int s3, unsigned mask) {
  return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
}

// Advances the caller's state, and returns 32 random bits.
__device__ unsigned draw(uint4& state) {
  state.x = tausworthe(state.x, 13, 19, 12, 0xFFFFFFFEu);
  state.y = tausworthe(state.y, 2, 25, 4, 0xFFFFFFF8u);
  state.z = tausworthe(state.z, 3, 11, 17, 0xFFFFFFF0u);
  state.w = 1664525u * state.w + 1013904223u;
  return state.x ^ state.y ^ state.z ^ state.w;
}

// A random number from 0 to n - 1: the high half of a random word times n.
__device__ unsigned pick(uint4& state, unsigned n) { return __umulhi(draw(state), n); }

// From 0 up to 1, but never 1.
__device__ float fraction(unsigned word) { return (word >> 8) * (1.0f / 16777216); }

__global__ void breed_gpu(const float4* __restrict__ quads, float4* __restrict__ children,
                          float* __restrict__ costs, uint4* __restrict__ states, unsigned n,
                          unsigned generation, unsigned rivals, float rate, float reach,
                          float ripple) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uint4 state = states[i];

  // The winner's cost is kept, so no load has to wait for a comparison.
  unsigned parents[2];
#pragma unroll
  for (unsigned parent = 0; parent < 2; ++parent) {
    unsigned winner = pick(state, n);
    float lowest = costs[generation * n + winner];
    for (unsigned k = 1; k < rivals; ++k) {
      const unsigned rival = pick(state, n);
      const float cost = costs[generation * n + rival];
      winner = cost < lowest ? rival : winner;
      lowest = fminf(cost, lowest);
    }
    parents[parent] = winner;
  }

  // The lesson tosses every coin before it mutates any gene. To draw the same numbers, toss them
  // now and keep a bit for each: 1 means the father.
  unsigned coins[COIN_WORDS];
  for (unsigned word = 0; word < COIN_WORDS; ++word) {
    unsigned bits = 0;
    for (unsigned bit = 0; bit < 32 && 32 * word + bit < GENES; ++bit) {
      bits |= (draw(state) >> 31) << bit;
    }
    coins[word] = bits;
  }

  float total = 0.0f;
  for (unsigned word = 0; word < COIN_WORDS; ++word) {
    unsigned bits = coins[word];
    for (unsigned q = 8 * word; q < 8 * word + 8 && q < QUADS; ++q) {
      const float4 mother = quads[q * n + parents[0]];
      const float4 father = quads[q * n + parents[1]];
      float child[4] = {
          (bits & 1) == 0 ? mother.x : father.x, (bits & 2) == 0 ? mother.y : father.y,
          (bits & 4) == 0 ? mother.z : father.z, (bits & 8) == 0 ? mother.w : father.w};
      bits >>= 4;

#pragma unroll
      for (unsigned k = 0; k < 4; ++k) {
        // The last quad may be padded.
        if (GENES % 4 != 0 && 4 * q + k >= GENES) continue;
        const float chance = fraction(draw(state));
        const float u = fraction(draw(state));
        if (chance < rate) child[k] += reach * (2 * u - 1);
        const float off = child[k] - rintf(child[k]);
        total += child[k] * child[k] + ripple * off * off;
      }
      children[q * n + i] = make_float4(child[0], child[1], child[2], child[3]);
    }
  }

  costs[(generation + 1) * n + i] = total;
  states[i] = state;
}
