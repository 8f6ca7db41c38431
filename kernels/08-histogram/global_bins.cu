// Counts how often each value occurs, one value for each thread. The host has zeroed `bins`.
__global__ void global_bins(const unsigned* values, unsigned* bins, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if there is a value i, add 1 to its bin. Other threads may want that bin at once.
}
