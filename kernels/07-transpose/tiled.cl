// Transposes a rows x columns matrix, one TILE x TILE square for each work-group.
// A work-group has TILE x GROUP_HEIGHT work-items. The host defines both numbers.
__kernel void tiled(__global const float* source, __global float* target, uint rows, uint columns) {
  __local float tile[TILE][TILE];
  const uint x = get_local_id(0);
  const uint first_y = get_local_id(1);
  // Where this work-group's square starts in source.
  const uint top = get_group_id(1) * TILE;
  const uint left = get_group_id(0) * TILE;

  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: copy row y, column x of the square into the tile, if the matrix has that element.
  }

  // TODO: wait until the tile is full.

  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: store one element of the tile in target. Choose it so that work-items with
    // neighbouring x store to neighbouring addresses.
  }
}
