// One work-group records the lowest and the mean of n costs, in best[generation] and
// mean[generation]. The host defines GROUP_SIZE, a power of two.

__kernel void census(__global const float* costs, __global float* best, __global float* mean,
                     uint n, uint generation) {
  __local float lows[GROUP_SIZE];
  __local float sums[GROUP_SIZE];
  const uint t = get_local_id(0);

  // A work-item with no costs must bring something that changes neither result.
  float low = costs[0];
  float sum = 0.0f;
  for (uint i = t; i < n; i += GROUP_SIZE) {
    low = fmin(low, costs[i]);
    sum += costs[i];
  }
  lows[t] = low;
  sums[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Two trees share one set of barriers.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      lows[t] = fmin(lows[t], lows[t + stride]);
      sums[t] += sums[t + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (t == 0) {
    best[generation] = lows[0];
    mean[generation] = sums[0] / n;
  }
}
