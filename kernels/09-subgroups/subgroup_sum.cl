// Adds n integers to total[0], which the host has zeroed, with one atomic for each sub-group.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// The sum of `value` over the sub-group, for every lane. All the lanes must call it together.
int sum_of_lanes(int value) {
  // TODO: add the other lanes' values to this one, with shuffles.
  return value;
}

__kernel void subgroup_sum(__global const int* x, __global int* total, uint n) {
  const uint i = get_global_id(0);
  const uint lane = get_sub_group_local_id();

  // TODO: take x[i], or zero if there is none, and find the sub-group's sum with sum_of_lanes().
  // TODO: have one lane add that sum to total[0].
}
