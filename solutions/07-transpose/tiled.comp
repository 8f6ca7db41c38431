#version 450
// Transposes a rows x columns matrix, one TILE x TILE square for each workgroup.

// A workgroup has TILE x GROUP_HEIGHT invocations. The host defines both numbers.
layout(local_size_x = TILE, local_size_y = GROUP_HEIGHT) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

shared float tile[TILE][TILE];

void main() {
  const uint x = gl_LocalInvocationID.x;
  const uint first_y = gl_LocalInvocationID.y;
  // Where this workgroup's square starts in source.
  const uint top = gl_WorkGroupID.y * TILE;
  const uint left = gl_WorkGroupID.x * TILE;

  // Lanes run along a row of source.
  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const uint row = top + y;
    const uint column = left + x;
    if (row < rows && column < columns) tile[y][x] = source[row * columns + column];
  }
  barrier();

  // Lanes run down a column of the tile, which is along a row of target.
  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const uint row = top + x;
    const uint column = left + y;
    if (row < rows && column < columns) target[column * rows + row] = tile[x][y];
  }
}
