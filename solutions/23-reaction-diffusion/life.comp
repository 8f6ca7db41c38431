#version 450
// One generation of the Game of Life, on a grid whose edges wrap round. A cell holds 1 or 0.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer Cells { uint cells[]; };
layout(std430, binding = 1) buffer Next { uint next[]; };
layout(push_constant) uniform Arguments { uint width; uint height; };

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start. Adding the size before the % keeps 0
  // - 1 from becoming a huge number.
  const uint left = (x + width - 1) % width;
  const uint right = (x + 1) % width;
  const uint above = (y + height - 1) % height * width;
  const uint row = y * width;
  const uint below = (y + 1) % height * width;

  const uint neighbours = cells[above + left] + cells[above + x] + cells[above + right] +
                          cells[row + left] + cells[row + right] +
                          cells[below + left] + cells[below + x] + cells[below + right];
  const bool alive = cells[row + x] == 1;
  next[row + x] = neighbours == 3 || (alive && neighbours == 2) ? 1 : 0;
}
