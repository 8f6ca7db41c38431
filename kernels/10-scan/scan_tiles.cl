// Each work-group scans one tile of GROUP_SIZE * ITEMS values as if it were alone: sums[i] is the
// sum of the values before i in the tile, and totals[tile] is the sum of them all.
// The host defines GROUP_SIZE and ITEMS.
__kernel void scan_tiles(__global const uint* values, __global uint* sums, __global uint* totals,
                         uint n) {
  __local uint partial[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint first = (tile * GROUP_SIZE + t) * ITEMS;

  // Each work-item adds up a run of ITEMS neighbours. Zeros stand in for those past the end.
  uint run[ITEMS];
  uint own = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    run[k] = first + k < n ? values[first + k] : 0;
    own += run[k];
  }
  partial[t] = own;

  // TODO: scan `partial` by doubling, so that partial[t] is the total of runs 0 to t.

  // TODO: work out the total of the runs before this one. Counting on from there, store a sum for
  //       each element of the run that exists.

  // TODO: have one work-item store the total of the whole tile in totals[tile].
}
