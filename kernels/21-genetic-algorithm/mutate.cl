// Each work-item mutates one individual in place: each gene has the chance `rate` of moving by up
// to `reach` either way. Gene g of individual i is genes[g * n + i].

// The generator from lesson 15.
uint tausworthe(uint z, int s1, int s2, int s3, uint mask) {
  return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
}

// Advances the caller's state, and returns 32 random bits.
uint draw(uint4* state) {
  state->x = tausworthe(state->x, 13, 19, 12, 0xFFFFFFFEu);
  state->y = tausworthe(state->y, 2, 25, 4, 0xFFFFFFF8u);
  state->z = tausworthe(state->z, 3, 11, 17, 0xFFFFFFF0u);
  state->w = 1664525u * state->w + 1013904223u;
  return state->x ^ state->y ^ state->z ^ state->w;
}

// From 0 up to 1, but never 1.
float fraction(uint word) { return (word >> 8) * (1.0f / 16777216); }

__kernel void mutate(__global float* genes, __global uint4* states, uint n, uint gene_count,
                     float rate, float reach) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // TODO: for each gene, always draw two fractions: `chance`, then `u`. If chance < rate, add
  //       reach * (2 * u - 1) to the gene.
  // TODO: leave the generator ready for the next kernel.
}
