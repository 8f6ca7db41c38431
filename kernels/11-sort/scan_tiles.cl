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

  // After each round, partial[t] covers twice as many runs, ending with run t.
  for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // All have written before any reads.
    const uint earlier = t >= reach ? partial[t - reach] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read before any writes.
    partial[t] += earlier;
  }

  // No barrier is needed here, since each work-item reads only what it wrote itself.
  uint sum = partial[t] - own;
  for (uint k = 0; k < ITEMS; ++k) {
    if (first + k < n) sums[first + k] = sum;
    sum += run[k];
  }
  if (t == GROUP_SIZE - 1) totals[tile] = partial[t];
}
