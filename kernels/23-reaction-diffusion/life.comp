#version 450
// One generation of the Game of Life, on a grid whose edges wrap round. A cell holds 1 or 0.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer Cells { uint cells[]; };
layout(std430, binding = 1) buffer Next { uint next[]; };
layout(push_constant) uniform Arguments { uint width; uint height; };

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  // TODO: if (x, y) is in the grid, count the living among its eight neighbours in cells.

  // TODO: store 1 in next if there are three, or if there are two and the cell is alive itself.
  // Otherwise store 0.
}
