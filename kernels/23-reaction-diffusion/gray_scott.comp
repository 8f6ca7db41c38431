#version 450
// One step of the Gray-Scott reaction between u and v, on a grid whose edges wrap round.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer U { float u[]; };
layout(std430, binding = 1) readonly buffer V { float v[]; };
layout(std430, binding = 2) buffer NextU { float next_u[]; };
layout(std430, binding = 3) buffer NextV { float next_v[]; };
layout(push_constant) uniform Arguments { uint width; uint height; float feed; float kill; };

// How fast each chemical spreads.
const float DU = 0.16;
const float DV = 0.08;

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  // TODO: if (x, y) is in the grid, work out the Laplacians of u and of v there.

  // TODO: store the cell's new values in next_u and next_v. Use only old values for both.
}
