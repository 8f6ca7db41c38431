#version 450
// Transposes a rows x columns matrix, one TILE x TILE square for each workgroup,
// with no bank conflicts.

// A workgroup has TILE x GROUP_HEIGHT invocations. The host defines both numbers.
layout(local_size_x = TILE, local_size_y = GROUP_HEIGHT) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

// TODO: change the tile's shape, so that the elements of a column lie in different banks.
shared float tile[TILE][TILE];

void main() {
  const uint x = gl_LocalInvocationID.x;
  const uint first_y = gl_LocalInvocationID.y;
  // Where this workgroup's square starts in source.
  const uint top = gl_WorkGroupID.y * TILE;
  const uint left = gl_WorkGroupID.x * TILE;

  // TODO: bring over the rest from tiled.comp, once that passes.
}
