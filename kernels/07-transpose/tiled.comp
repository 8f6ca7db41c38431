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

  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: copy row y, column x of the square into the tile, if the matrix has that element.
  }

  // TODO: wait until the tile is full.

  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: store one element of the tile in target. Choose it so that invocations with
    // neighbouring x store to neighbouring addresses.
  }
}
