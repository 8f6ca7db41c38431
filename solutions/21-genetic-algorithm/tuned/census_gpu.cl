// The census of every generation at once. The lesson's is a single work-group, which leaves the
// rest of a GPU idle while the next generation waits. Here y counts the generations, and the
// work-groups along x share a row of n values.
//
// The host launches it twice: on the costs, as both `lows` and `sums`, and then on what that left.
// Only the second `divisor` is not 1. The host defines GROUP_SIZE, a power of two.

__kernel void census_gpu(__global const float* restrict lows, __global const float* restrict sums,
                         __global float* restrict best, __global float* restrict mean, uint n,
                         float divisor) {
  __local float low_tree[GROUP_SIZE];
  __local float sum_tree[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint row = get_group_id(1) * n;

  float low = lows[row];
  float sum = 0.0f;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    low = fmin(low, lows[row + i]);
    sum += sums[row + i];
  }
  low_tree[t] = low;
  sum_tree[t] = sum;

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) {
      low_tree[t] = fmin(low_tree[t], low_tree[t + stride]);
      sum_tree[t] += sum_tree[t + stride];
    }
  }

  if (t == 0) {
    const uint place = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    best[place] = low_tree[0];
    mean[place] = sum_tree[0] / divisor;
  }
}
