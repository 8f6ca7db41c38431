// Each block counts the digits in one tile of GROUP_SIZE * ITEMS keys. A key's digit is (key >>
// shift) % RADIX. `counts` has a row for each digit and a column for each tile.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__global__ void count_digits(const unsigned* keys, unsigned* counts, unsigned n, unsigned shift) {
  __shared__ unsigned bins[RADIX];
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  const unsigned tiles = gridDim.x;

  if (t < RADIX) bins[t] = 0;
  __syncthreads();

  // A count is the same in any order, so atomics do no harm here.
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) atomicAdd(&bins[(keys[i] >> shift) % RADIX], 1u);
  }
  __syncthreads();

  // Digit by digit, which is the order that the keys will have after the pass.
  if (t < RADIX) counts[t * tiles + tile] = bins[t];
}
