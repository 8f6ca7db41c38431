// One block records the lowest and the mean of n costs, in best[generation] and
// mean[generation]. The host defines GROUP_SIZE, a power of two.

__global__ void census(const float* costs, float* best, float* mean, unsigned n,
                       unsigned generation) {
  __shared__ float lows[GROUP_SIZE];
  __shared__ float sums[GROUP_SIZE];
  const unsigned t = threadIdx.x;

  // TODO: find the lowest and the sum of costs[t], costs[t + GROUP_SIZE] and so on.
  // TODO: combine the threads' results as two trees, and have one thread store them.
}
