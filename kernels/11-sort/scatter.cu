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

  // TODO: clear column t of `next`, and count the digits of this run in it.

  // TODO: have one thread for each digit walk along that digit's row, and replace each count by the
  //       place of the first key that it counted.

  // TODO: go through the run in order. Store each key at the place that column t holds for its
  //       digit, and move that place on by one.
}
