#version 450
// One step of diffusion, on a grid whose edges wrap round.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer U { float u[]; };
layout(std430, binding = 1) buffer Next { float next[]; };
layout(push_constant) uniform Arguments { uint width; uint height; float rate; };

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

  const float here = u[row + x];
  const float around = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  next[row + x] = here + rate * (around - 4.0 * here);
}
