// Each block counts the digits in one tile of GROUP_SIZE * ITEMS keys.
// A key's digit is (key >> shift) % RADIX.
// `counts` has a row for each digit and a column for each tile.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__global__ void count_digits(const unsigned* keys, unsigned* counts, unsigned n, unsigned shift) {
  __shared__ unsigned bins[RADIX];
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  const unsigned tiles = gridDim.x;

  // TODO: clear the bins. There are more threads than bins.
  // TODO: count the digit of each key in this tile. There are ITEMS keys for each thread, and the
  //       last tile may be short.
  // TODO: store the bins in this tile's column of `counts`.
}
