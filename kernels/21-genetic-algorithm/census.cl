// One work-group records the lowest and the mean of n costs, in best[generation] and
// mean[generation]. The host defines GROUP_SIZE, a power of two.

__kernel void census(__global const float* costs, __global float* best, __global float* mean,
                     uint n, uint generation) {
  __local float lows[GROUP_SIZE];
  __local float sums[GROUP_SIZE];
  const uint t = get_local_id(0);

  // TODO: find the lowest and the sum of costs[t], costs[t + GROUP_SIZE] and so on.
  // TODO: combine the work-items' results as two trees, and have one work-item store them.
}
