// Each block moves one tile of GROUP_SIZE * ITEMS keys. Those with one digit go to consecutive
// places from starts[digit * tiles + tile], in the order that they have now.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__global__ void scatter(const unsigned* keys, const unsigned* starts, unsigned* sorted, unsigned n,
                        unsigned shift) {
  // A row for each digit and a column for each thread.
  __shared__ unsigned next[RADIX][GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  const unsigned tiles = gridDim.x;
  // This thread's run: ITEMS neighbouring keys, of which some or all may be past the end.
  const unsigned first = (tile * GROUP_SIZE + t) * ITEMS;

  // Nobody else touches column t yet, so this needs neither atomics nor a barrier.
  for (unsigned digit = 0; digit < RADIX; ++digit) next[digit][t] = 0;
  for (unsigned k = 0; k < ITEMS; ++k) {
    if (first + k < n) ++next[(keys[first + k] >> shift) % RADIX][t];
  }
  __syncthreads();

  // An exclusive scan along row t turns counts into places. Earlier runs get earlier places.
  if (t < RADIX) {
    unsigned place = starts[t * tiles + tile];
    for (unsigned column = 0; column < GROUP_SIZE; ++column) {
      const unsigned count = next[t][column];
      next[t][column] = place;
      place += count;
    }
  }
  __syncthreads();

  // Within a run, earlier keys get earlier places. So the whole pass is stable.
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = first + k;
    if (i < n) {
      const unsigned key = keys[i];
      sorted[next[(key >> shift) % RADIX][t]++] = key;
    }
  }
}
