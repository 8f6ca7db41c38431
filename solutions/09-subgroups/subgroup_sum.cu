// Adds n integers to total[0], which the host has zeroed, with one atomic for each warp.

constexpr unsigned kAllLanes = 0xffffffff;

// The sum of `value` over the warp, for every lane. All the lanes must call it together.
__device__ int sum_of_lanes(int value) {
  for (int gap = warpSize / 2; gap != 0; gap /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, gap);
  }
  return value;
}

__global__ void subgroup_sum(const int* x, int* total, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned lane = threadIdx.x % warpSize;

  // A lane with no element stays, since the others will ask it for a value.
  const int sum = sum_of_lanes(i < n ? x[i] : 0);
  if (lane == 0) atomicAdd(&total[0], sum);
}
