#version 450
// Two steps of Gray-Scott in one launch. The step in between never leaves shared memory.
// The host defines TILE, and launches workgroups of TILE x TILE.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer U { float u[]; };
layout(std430, binding = 1) readonly buffer V { float v[]; };
layout(std430, binding = 2) buffer NextU { float next_u[]; };
layout(std430, binding = 3) buffer NextV { float next_v[]; };
layout(push_constant) uniform Arguments { uint width; uint height; float feed; float kill; };

// How fast each chemical spreads.
const float DU = 0.16;
const float DV = 0.08;
// The tile with a halo of two, and with a halo of one.
const uint OUTER = TILE + 4;
const uint INNER = TILE + 2;

// A cell's next u and next v. `around` is the sum of its four neighbours in that chemical.
float step_u(float old_u, float old_v, float around, float feed_rate) {
  return old_u + DU * (around - 4.0 * old_u) - old_u * old_v * old_v + feed_rate * (1.0 - old_u);
}

float step_v(float old_u, float old_v, float around, float feed_rate, float kill_rate) {
  return old_v + DV * (around - 4.0 * old_v) + old_u * old_v * old_v -
         (feed_rate + kill_rate) * old_v;
}

shared float u0[OUTER][OUTER];
shared float v0[OUTER][OUTER];
shared float u1[INNER][INNER];
shared float v1[INNER][INNER];

void main() {
  const uint tx = gl_LocalInvocationID.x;
  const uint ty = gl_LocalInvocationID.y;
  const uint left = gl_WorkGroupID.x * TILE;
  const uint top = gl_WorkGroupID.y * TILE;

  // Twice the size is added before the %, so that taking 2 away is safe even on a grid 1 wide.
  for (uint cell = ty * TILE + tx; cell < OUTER * OUTER; cell += TILE * TILE) {
    const uint row = cell / OUTER;
    const uint column = cell % OUTER;
    const uint from_x = (left + column + 2 * width - 2) % width;
    const uint from_y = (top + row + 2 * height - 2) % height;
    u0[row][column] = u[from_y * width + from_x];
    v0[row][column] = v[from_y * width + from_x];
  }
  barrier();

  // The first step, for the tile and one ring round it. [r][c] of u0 is [r - 1][c - 1] of u1.
  for (uint cell = ty * TILE + tx; cell < INNER * INNER; cell += TILE * TILE) {
    const uint r = cell / INNER + 1;
    const uint c = cell % INNER + 1;
    const float around_u = u0[r][c - 1] + u0[r][c + 1] + u0[r - 1][c] + u0[r + 1][c];
    const float around_v = v0[r][c - 1] + v0[r][c + 1] + v0[r - 1][c] + v0[r + 1][c];
    u1[r - 1][c - 1] = step_u(u0[r][c], v0[r][c], around_u, feed);
    v1[r - 1][c - 1] = step_v(u0[r][c], v0[r][c], around_v, feed, kill);
  }
  barrier();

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
