// Each thread mutates one individual in place: each gene has the chance `rate` of moving by up
// to `reach` either way. Gene g of individual i is genes[g * n + i].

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

// From 0 up to 1, but never 1.
__device__ float fraction(unsigned word) { return (word >> 8) * (1.0f / 16777216); }

__global__ void mutate(float* genes, uint4* states, unsigned n, unsigned gene_count, float rate,
                       float reach) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // TODO: for each gene, always draw two fractions: `chance`, then `u`. If chance < rate, add
  //       reach * (2 * u - 1) to the gene.
  // TODO: leave the generator ready for the next kernel.
}
