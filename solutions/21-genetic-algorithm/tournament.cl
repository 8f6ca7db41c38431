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

  uint4 state = states[i];
  for (uint parent = 0; parent < 2; ++parent) {
    uint winner = pick(&state, n);
    for (uint k = 1; k < rivals; ++k) {
      const uint rival = pick(&state, n);
      if (costs[rival] < costs[winner]) winner = rival;
    }
    parents[parent * n + i] = winner;
  }
  states[i] = state;
}
