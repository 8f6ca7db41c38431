// Stores the sum of each work-group's elements of x in `sums`. The host defines GROUP_SIZE.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// The sum of `value` over the sub-group, for every lane. All the lanes must call it together.
float sum_of_lanes(float value) {
  for (uint gap = get_sub_group_size() / 2; gap != 0; gap /= 2) {
    value += sub_group_shuffle_xor(value, gap);
  }
  return value;
}

__kernel void group_sum(__global const float* x, __global float* sums, uint n) {
  // One for each sub-group. Their size is not known yet, so there is room for sub-groups of one.
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint group = get_group_id(0);
  const uint lane = get_sub_group_local_id();
  const uint subgroup = get_sub_group_id();
  const uint subgroups = get_num_sub_groups();

  const float own = sum_of_lanes(i < n ? x[i] : 0.0f);
  if (lane == 0) partial[subgroup] = own;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A whole sub-group takes this branch, so its lanes can still shuffle.
  if (subgroup == 0) {
    // There may be fewer sub-groups than lanes, or more.
    float sum = 0.0f;
    for (uint k = lane; k < subgroups; k += get_sub_group_size()) sum += partial[k];
    sum = sum_of_lanes(sum);
    if (lane == 0) sums[group] = sum;
  }
}
