// Each work-group moves one tile of GROUP_SIZE * ITEMS keys. Those with one digit go to consecutive
// places from starts[digit * tiles + tile], in the order that they have now.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__kernel void scatter(__global const uint* keys, __global const uint* starts, __global uint* sorted,
                      uint n, uint shift) {
  // A row for each digit and a column for each work-item.
  __local uint next[RADIX][GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint tiles = get_num_groups(0);
  // This work-item's run: ITEMS neighbouring keys, of which some or all may be past the end.
  const uint first = (tile * GROUP_SIZE + t) * ITEMS;

  // Nobody else touches column t yet, so this needs neither atomics nor a barrier.
  for (uint digit = 0; digit < RADIX; ++digit) next[digit][t] = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    if (first + k < n) ++next[(keys[first + k] >> shift) % RADIX][t];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // An exclusive scan along row t turns counts into places. Earlier runs get earlier places.
  if (t < RADIX) {
    uint place = starts[t * tiles + tile];
    for (uint column = 0; column < GROUP_SIZE; ++column) {
      const uint count = next[t][column];
      next[t][column] = place;
      place += count;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Within a run, earlier keys get earlier places. So the whole pass is stable.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = first + k;
    if (i < n) {
      const uint key = keys[i];
      sorted[next[(key >> shift) % RADIX][t]++] = key;
    }
  }
}
