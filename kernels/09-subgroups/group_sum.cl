// Stores the sum of each work-group's elements of x in `sums`. The host defines GROUP_SIZE.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// The sum of `value` over the sub-group, for every lane. All the lanes must call it together.
float sum_of_lanes(float value) {
  // TODO: bring over your shuffles from subgroup_sum.cl.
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

  // TODO: find the sub-group's sum of x, and have one lane store it in partial[subgroup].
  // TODO: wait for the other sub-groups.
  // TODO: have the first sub-group add up `partial`, and one lane store that in sums[group].
}
