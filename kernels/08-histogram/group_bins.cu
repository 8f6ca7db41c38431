// Counts how often each value occurs. Each block counts CHUNK values in bins of its own, and
// then adds those to `bins`, which the host has zeroed.
// The host defines GROUP_SIZE, BINS and CHUNK. BINS is larger than GROUP_SIZE.
__global__ void group_bins(const unsigned* values, unsigned* bins, unsigned n) {
  __shared__ unsigned counts[BINS];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * CHUNK;

  // TODO: set all of `counts` to zero, sharing the work among the threads.

  // In each round, neighbouring threads read neighbouring values.
  for (unsigned i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    // TODO: if there is a value i, count it in `counts`.
  }

  // TODO: add each of `counts` to the same element of `bins`.
  // TODO: put a barrier wherever one stage needs the one before it to have finished.
}
