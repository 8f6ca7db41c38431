// Two steps of Gray-Scott in one launch. The step in between never leaves shared memory.
// The host defines TILE, and launches blocks of TILE x TILE.

// How fast each chemical spreads.
constexpr float DU = 0.16f;
constexpr float DV = 0.08f;
// The tile with a halo of two, and with a halo of one.
constexpr unsigned OUTER = TILE + 4;
constexpr unsigned INNER = TILE + 2;

// A cell's next u and next v. `around` is the sum of its four neighbours in that chemical.
__device__ float step_u(float old_u, float old_v, float around, float feed_rate) {
  return old_u + DU * (around - 4.0f * old_u) - old_u * old_v * old_v + feed_rate * (1.0f - old_u);
}

__device__ float step_v(float old_u, float old_v, float around, float feed_rate, float kill_rate) {
  return old_v + DV * (around - 4.0f * old_v) + old_u * old_v * old_v -
         (feed_rate + kill_rate) * old_v;
}

__global__ void gray_scott_twice(const float* u, const float* v, float* next_u, float* next_v,
                                 unsigned width, unsigned height, float feed, float kill) {
  __shared__ float u0[OUTER][OUTER];
  __shared__ float v0[OUTER][OUTER];
  __shared__ float u1[INNER][INNER];
  __shared__ float v1[INNER][INNER];
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned left = blockIdx.x * TILE;
  const unsigned top = blockIdx.y * TILE;

  // TODO: load u0 and v0. Cell [0][0] is the one at (left - 2, top - 2), wrapped into the grid.

  // TODO: take the first step, from u0 and v0 into all of u1 and v1.

  // TODO: if (left + tx, top + ty) is in the grid, take its second step, from u1 and v1 into next_u
  // and next_v. Remember the barriers.
}
