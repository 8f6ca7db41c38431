// Adds n integers to total[0], which the host has zeroed, with one atomic for each warp.

// The sum of `value` over the warp, for every lane. All the lanes must call it together.
__device__ int sum_of_lanes(int value) {
  // TODO: add the other lanes' values to this one, with shuffles.
  return value;
}

__global__ void subgroup_sum(const int* x, int* total, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned lane = threadIdx.x % warpSize;

  // TODO: take x[i], or zero if there is none, and find the warp's sum with sum_of_lanes().
  // TODO: have one lane add that sum to total[0].
}
