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
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start.
  const uint left = (x + width - 1) % width;
  const uint right = (x + 1) % width;
  const uint above = (y + height - 1) % height * width;
  const uint row = y * width;
  const uint below = (y + 1) % height * width;

  const float old_u = u[row + x];
  const float old_v = v[row + x];
  const float around_u = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  const float around_v = v[row + left] + v[row + right] + v[above + x] + v[below + x];

  // What u loses here, v gains. Both are worked out from the old values.
  const float reaction = old_u * old_v * old_v;
  next_u[row + x] = old_u + DU * (around_u - 4.0 * old_u) - reaction + feed * (1.0 - old_u);
  next_v[row + x] = old_v + DV * (around_v - 4.0 * old_v) + reaction - (feed + kill) * old_v;
}
