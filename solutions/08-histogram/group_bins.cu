// Counts how often each value occurs. Each block counts CHUNK values in bins of its own, and
// then adds those to `bins`, which the host has zeroed.
// The host defines GROUP_SIZE, BINS and CHUNK. BINS is larger than GROUP_SIZE.
__global__ void group_bins(const unsigned* values, unsigned* bins, unsigned n) {
  __shared__ unsigned counts[BINS];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * CHUNK;

  // Shared memory starts with whatever was left in it.
  for (unsigned bin = t; bin < BINS; bin += GROUP_SIZE) counts[bin] = 0;
  __syncthreads();

  // In each round, neighbouring threads read neighbouring values.
  for (unsigned i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    if (i < n) atomicAdd(&counts[values[i]], 1u);
  }
  __syncthreads();

  // Other blocks are adding to the same bins.
  for (unsigned bin = t; bin < BINS; bin += GROUP_SIZE) atomicAdd(&bins[bin], counts[bin]);
}
