// Each block finishes one tile of GROUP_SIZE * ITEMS sums. offsets[tile] is the total of all the
// tiles before it.
// The host defines GROUP_SIZE and ITEMS.
__global__ void add_offsets(const unsigned* offsets, unsigned* sums, unsigned n) {
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  const unsigned offset = offsets[tile];
  // The order does not matter here, so neighbours take neighbouring elements, which coalesces.
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) sums[i] += offset;
  }
}
