// Each thread makes one child, and tosses a coin for which parent gives each gene.
// Gene g of individual i is at g * n + i, in both `genes` and `children`.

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

__global__ void crossover(const float* genes, const unsigned* parents, uint4* states,
                          float* children, unsigned n, unsigned gene_count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  const unsigned mother = parents[i];
  const unsigned father = parents[n + i];
  // TODO: draw once for each gene. If the word is below 0x80000000u, the child gets the mother's
  //       gene, and otherwise the father's.
  // TODO: leave the generator ready for the next kernel.
}
