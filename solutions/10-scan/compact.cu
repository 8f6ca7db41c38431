// Packs the values whose flag in `keep` is 1 into the front of `kept`, in order, and stores how
// many there are in count[0]. `places` is the exclusive scan of `keep`.
// The host defines GROUP_SIZE and ITEMS.
__global__ void compact(const unsigned* values, const unsigned* keep, const unsigned* places,
                        unsigned* kept, unsigned* count, unsigned n) {
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n && keep[i] == 1) kept[places[i]] = values[i];
    // The scan is exclusive, so its last element leaves out the last flag.
    if (i == n - 1) count[0] = places[i] + keep[i];
  }
}
