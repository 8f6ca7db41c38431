// Stores the sum of each block's elements of x in `sums`. The host defines GROUP_SIZE.

// `warpSize` is 32 too, but is not a constant that can size an array.
constexpr unsigned kWarps = GROUP_SIZE / 32;
constexpr unsigned kAllLanes = 0xffffffff;

// The sum of `value` over the warp, for every lane. All the lanes must call it together.
__device__ float sum_of_lanes(float value) {
  for (int gap = warpSize / 2; gap != 0; gap /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, gap);
  }
  return value;
}

__global__ void group_sum(const float* x, float* sums, unsigned n) {
  __shared__ float partial[kWarps];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned group = blockIdx.x;
  const unsigned lane = threadIdx.x % warpSize;
  const unsigned warp = threadIdx.x / warpSize;

  const float own = sum_of_lanes(i < n ? x[i] : 0.0f);
  if (lane == 0) partial[warp] = own;
  __syncthreads();

  // A whole warp takes this branch, so its lanes can still shuffle.
  if (warp == 0) {
    // A block has at most 1,024 threads, so there is a lane for each warp.
    const float sum = sum_of_lanes(lane < kWarps ? partial[lane] : 0.0f);
    if (lane == 0) sums[group] = sum;
  }
}
