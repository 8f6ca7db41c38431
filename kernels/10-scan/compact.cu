// Packs the values whose flag in `keep` is 1 into the front of `kept`, in order, and stores how
// many there are in count[0]. `places` is the exclusive scan of `keep`.
// The host defines GROUP_SIZE and ITEMS.
__global__ void compact(const unsigned* values, const unsigned* keep, const unsigned* places,
                        unsigned* kept, unsigned* count, unsigned n) {
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = (tile * ITEMS + k) * GROUP_SIZE + t;
    // TODO: if there is a value i and it is to be kept, store it in its place.
    // TODO: if i is the last element, store the count.
  }
}
