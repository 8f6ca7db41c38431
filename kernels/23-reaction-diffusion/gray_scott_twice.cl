// Two steps of Gray-Scott in one launch. The step in between never leaves local memory.
// The host defines TILE, and launches work-groups of TILE x TILE.

// How fast each chemical spreads.
#define DU 0.16f
#define DV 0.08f
// The tile with a halo of two, and with a halo of one.
#define OUTER (TILE + 4)
#define INNER (TILE + 2)

// A cell's next u and next v. `around` is the sum of its four neighbours in that chemical.
float step_u(float old_u, float old_v, float around, float feed_rate) {
  return old_u + DU * (around - 4.0f * old_u) - old_u * old_v * old_v + feed_rate * (1.0f - old_u);
}

float step_v(float old_u, float old_v, float around, float feed_rate, float kill_rate) {
  return old_v + DV * (around - 4.0f * old_v) + old_u * old_v * old_v -
         (feed_rate + kill_rate) * old_v;
}

__kernel void gray_scott_twice(__global const float* u, __global const float* v,
                               __global float* next_u, __global float* next_v, uint width,
                               uint height, float feed, float kill) {
  __local float u0[OUTER][OUTER];
  __local float v0[OUTER][OUTER];
  __local float u1[INNER][INNER];
  __local float v1[INNER][INNER];
  const uint tx = get_local_id(0);
  const uint ty = get_local_id(1);
  const uint left = get_group_id(0) * TILE;
  const uint top = get_group_id(1) * TILE;

  // TODO: load u0 and v0. Cell [0][0] is the one at (left - 2, top - 2), wrapped into the grid.

  // TODO: take the first step, from u0 and v0 into all of u1 and v1.

  // TODO: if (left + tx, top + ty) is in the grid, take its second step, from u1 and v1 into next_u
  // and next_v. Remember the barriers.
}
