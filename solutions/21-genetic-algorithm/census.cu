// One block records the lowest and the mean of n costs, in best[generation] and
// mean[generation]. The host defines GROUP_SIZE, a power of two.

__global__ void census(const float* costs, float* best, float* mean, unsigned n,
                       unsigned generation) {
  __shared__ float lows[GROUP_SIZE];
  __shared__ float sums[GROUP_SIZE];
  const unsigned t = threadIdx.x;

  // A thread with no costs must bring something that changes neither result.
  float low = costs[0];
  float sum = 0.0f;
  for (unsigned i = t; i < n; i += GROUP_SIZE) {
    low = fminf(low, costs[i]);
    sum += costs[i];
  }
  lows[t] = low;
  sums[t] = sum;
  __syncthreads();

  // Two trees share one set of barriers.
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      lows[t] = fminf(lows[t], lows[t + stride]);
      sums[t] += sums[t + stride];
    }
    __syncthreads();
  }

  if (t == 0) {
    best[generation] = lows[0];
    mean[generation] = sums[0] / n;
  }
}
