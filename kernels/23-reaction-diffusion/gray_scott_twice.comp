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

  // TODO: load u0 and v0. Cell [0][0] is the one at (left - 2, top - 2), wrapped into the grid.

  // TODO: take the first step, from u0 and v0 into all of u1 and v1.

  // TODO: if (left + tx, top + ty) is in the grid, take its second step, from u1 and v1 into next_u
  // and next_v. Remember the barriers.
}
