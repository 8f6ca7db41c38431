// Each work-item chooses the two parents of one child. Each is the best of `rivals` individuals
// picked at random.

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

// A random number from 0 to n - 1: the high half of a random word times n.
uint pick(uint4* state, uint n) { return mul_hi(draw(state), n); }

__kernel void tournament(__global const float* costs, __global uint4* states,
                         __global uint* parents, uint n, uint rivals) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // TODO: load this child's generator.
  // TODO: pick `rivals` individuals, and store the number of the one with the lowest cost in
  //       parents[i]. Of equals, the first picked wins.
  // TODO: do the same again for parents[n + i], and store the generator back.
}
