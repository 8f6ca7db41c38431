// Stores the sum of each block's elements of x in `sums`. The host defines GROUP_SIZE.

// `warpSize` is 32 too, but is not a constant that can size an array.
constexpr unsigned kWarps = GROUP_SIZE / 32;

// The sum of `value` over the warp, for every lane. All the lanes must call it together.
__device__ float sum_of_lanes(float value) {
  // TODO: bring over your shuffles from subgroup_sum.cu.
  return value;
}

__global__ void group_sum(const float* x, float* sums, unsigned n) {
  __shared__ float partial[kWarps];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned group = blockIdx.x;
  const unsigned lane = threadIdx.x % warpSize;
  const unsigned warp = threadIdx.x / warpSize;

  // TODO: find the warp's sum of x, and have one lane store it in partial[warp].
  // TODO: wait for the other warps.
  // TODO: have the first warp add up `partial`, and one lane store that in sums[group].
}
