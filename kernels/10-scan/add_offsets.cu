// Each block finishes one tile of GROUP_SIZE * ITEMS sums. offsets[tile] is the total of all the
// tiles before it.
// The host defines GROUP_SIZE and ITEMS.
__global__ void add_offsets(const unsigned* offsets, unsigned* sums, unsigned n) {
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  // TODO: add this tile's offset to each of its sums. There are ITEMS for each thread, and the last
  //       tile may be short.
}
