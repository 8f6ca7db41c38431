// Each work-group finishes one tile of GROUP_SIZE * ITEMS sums. offsets[tile] is the total of all
// the tiles before it.
// The host defines GROUP_SIZE and ITEMS.
__kernel void add_offsets(__global const uint* offsets, __global uint* sums, uint n) {
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint offset = offsets[tile];
  // The order does not matter here, so neighbours take neighbouring elements, which coalesces.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) sums[i] += offset;
  }
}
