// Each work-group counts the digits in one tile of GROUP_SIZE * ITEMS keys.
// A key's digit is (key >> shift) % RADIX.
// `counts` has a row for each digit and a column for each tile.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__kernel void count_digits(__global const uint* keys, __global uint* counts, uint n, uint shift) {
  __local uint bins[RADIX];
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint tiles = get_num_groups(0);

  // TODO: clear the bins. There are more work-items than bins.
  // TODO: count the digit of each key in this tile. There are ITEMS keys for each work-item, and
  //       the last tile may be short.
  // TODO: store the bins in this tile's column of `counts`.
}
