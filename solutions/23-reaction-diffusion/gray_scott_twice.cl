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

  // Twice the size is added before the %, so that taking 2 away is safe even on a grid 1 wide.
  for (uint cell = ty * TILE + tx; cell < OUTER * OUTER; cell += TILE * TILE) {
    const uint row = cell / OUTER;
    const uint column = cell % OUTER;
    const uint from_x = (left + column + 2 * width - 2) % width;
    const uint from_y = (top + row + 2 * height - 2) % height;
    u0[row][column] = u[from_y * width + from_x];
    v0[row][column] = v[from_y * width + from_x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The first step, for the tile and one ring round it. [r][c] of u0 is [r - 1][c - 1] of u1.
  for (uint cell = ty * TILE + tx; cell < INNER * INNER; cell += TILE * TILE) {
    const uint r = cell / INNER + 1;
    const uint c = cell % INNER + 1;
    const float around_u = u0[r][c - 1] + u0[r][c + 1] + u0[r - 1][c] + u0[r + 1][c];
    const float around_v = v0[r][c - 1] + v0[r][c + 1] + v0[r - 1][c] + v0[r + 1][c];
    u1[r - 1][c - 1] = step_u(u0[r][c], v0[r][c], around_u, feed);
    v1[r - 1][c - 1] = step_v(u0[r][c], v0[r][c], around_v, feed, kill);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The second step, for the tile alone.
  const uint x = left + tx;
  const uint y = top + ty;
  if (x < width && y < height) {
    const uint r = ty + 1;
    const uint c = tx + 1;
    const float around_u = u1[r][c - 1] + u1[r][c + 1] + u1[r - 1][c] + u1[r + 1][c];
    const float around_v = v1[r][c - 1] + v1[r][c + 1] + v1[r - 1][c] + v1[r + 1][c];
    next_u[y * width + x] = step_u(u1[r][c], v1[r][c], around_u, feed);
    next_v[y * width + x] = step_v(u1[r][c], v1[r][c], around_v, feed, kill);
  }
}
