// Transposes a rows x columns matrix, one TILE x TILE square for each work-group,
// with no bank conflicts.
// A work-group has TILE x GROUP_HEIGHT work-items. The host defines both numbers.
__kernel void padded(__global const float* source, __global float* target, uint rows,
                     uint columns) {
  // TODO: change the tile's shape, so that the elements of a column lie in different banks.
  __local float tile[TILE][TILE];
  const uint x = get_local_id(0);
  const uint first_y = get_local_id(1);
  // Where this work-group's square starts in source.
  const uint top = get_group_id(1) * TILE;
  const uint left = get_group_id(0) * TILE;

  // TODO: bring over the rest from tiled.cl, once that passes.
}
