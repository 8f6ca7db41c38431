// Counts how often each value occurs, one value for each thread. The host has zeroed `bins`.
__global__ void global_bins(const unsigned* values, unsigned* bins, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // Any number of threads may hold the same value, so the addition must be atomic.
  if (i < n) atomicAdd(&bins[values[i]], 1u);
}
