// Each block scans one tile of GROUP_SIZE * ITEMS values as if it were alone: sums[i] is the sum of
// the values before i in the tile, and totals[tile] is the sum of them all.
// The host defines GROUP_SIZE and ITEMS.
__global__ void scan_tiles(const unsigned* values, unsigned* sums, unsigned* totals, unsigned n) {
  __shared__ unsigned partial[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  const unsigned first = (tile * GROUP_SIZE + t) * ITEMS;

  // Each thread adds up a run of ITEMS neighbours. Zeros stand in for those past the end.
  unsigned run[ITEMS];
  unsigned own = 0;
  for (unsigned k = 0; k < ITEMS; ++k) {
    run[k] = first + k < n ? values[first + k] : 0;
    own += run[k];
  }
  partial[t] = own;

  // TODO: scan `partial` by doubling, so that partial[t] is the total of runs 0 to t.

  // TODO: work out the total of the runs before this one. Counting on from there, store a sum for
  //       each element of the run that exists.

  // TODO: have one thread store the total of the whole tile in totals[tile].
}
