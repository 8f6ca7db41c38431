// The census of every generation at once. The lesson's is a single block, which leaves the rest of
// a GPU idle while the next generation waits. Here y counts the generations, and the blocks along x
// share a row of n values.
//
// The host launches it twice: on the costs, as both `lows` and `sums`, and then on what that left.
// Only the second `divisor` is not 1. The host defines GROUP_SIZE, a power of two.

__global__ void census_gpu(const float* __restrict__ lows, const float* __restrict__ sums,
                           float* __restrict__ best, float* __restrict__ mean, unsigned n,
                           float divisor) {
  __shared__ float low_tree[GROUP_SIZE];
  __shared__ float sum_tree[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned row = blockIdx.y * n;

  float low = lows[row];
  float sum = 0.0f;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    low = fminf(low, lows[row + i]);
    sum += sums[row + i];
  }
  low_tree[t] = low;
  sum_tree[t] = sum;

  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) {
      low_tree[t] = fminf(low_tree[t], low_tree[t + stride]);
      sum_tree[t] += sum_tree[t + stride];
    }
  }

  if (t == 0) {
    const unsigned place = blockIdx.y * gridDim.x + blockIdx.x;
    best[place] = low_tree[0];
    mean[place] = sum_tree[0] / divisor;
  }
}
