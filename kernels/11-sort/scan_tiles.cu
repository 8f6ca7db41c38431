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

  // After each round, partial[t] covers twice as many runs, ending with run t.
  for (unsigned reach = 1; reach < GROUP_SIZE; reach *= 2) {
    __syncthreads();  // All have written before any reads.
    const unsigned earlier = t >= reach ? partial[t - reach] : 0;
    __syncthreads();  // All have read before any writes.
    partial[t] += earlier;
  }

  // No barrier is needed here, since each thread reads only what it wrote itself.
  unsigned sum = partial[t] - own;
  for (unsigned k = 0; k < ITEMS; ++k) {
    if (first + k < n) sums[first + k] = sum;
    sum += run[k];
  }
  if (t == GROUP_SIZE - 1) totals[tile] = partial[t];
}
