// Transposes a rows x columns matrix, one TILE x TILE square for each work-group.
// A work-group has TILE x GROUP_HEIGHT work-items. The host defines both numbers.
__kernel void tiled(__global const float* source, __global float* target, uint rows, uint columns) {
  __local float tile[TILE][TILE];
  const uint x = get_local_id(0);
  const uint first_y = get_local_id(1);
  // Where this work-group's square starts in source.
  const uint top = get_group_id(1) * TILE;
  const uint left = get_group_id(0) * TILE;

  // Lanes run along a row of source.
  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const uint row = top + y;
    const uint column = left + x;
    if (row < rows && column < columns) tile[y][x] = source[row * columns + column];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Lanes run down a column of the tile, which is along a row of target.
  for (uint y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const uint row = top + x;
    const uint column = left + y;
    if (row < rows && column < columns) target[column * rows + row] = tile[x][y];
  }
}
