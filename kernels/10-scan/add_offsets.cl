// Each work-group finishes one tile of GROUP_SIZE * ITEMS sums. offsets[tile] is the total of all
// the tiles before it.
// The host defines GROUP_SIZE and ITEMS.
__kernel void add_offsets(__global const uint* offsets, __global uint* sums, uint n) {
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  // TODO: add this tile's offset to each of its sums. There are ITEMS for each work-item, and the
  //       last tile may be short.
}
