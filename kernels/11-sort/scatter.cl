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

  // TODO: clear column t of `next`, and count the digits of this run in it.

  // TODO: have one work-item for each digit walk along that digit's row, and replace each count by
  //       the place of the first key that it counted.

  // TODO: go through the run in order. Store each key at the place that column t holds for its
  //       digit, and move that place on by one.
}
