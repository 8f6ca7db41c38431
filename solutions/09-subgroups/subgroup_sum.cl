// Adds n integers to total[0], which the host has zeroed, with one atomic for each sub-group.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// The sum of `value` over the sub-group, for every lane. All the lanes must call it together.
int sum_of_lanes(int value) {
  for (uint gap = get_sub_group_size() / 2; gap != 0; gap /= 2) {
    value += sub_group_shuffle_xor(value, gap);
  }
  return value;
}

__kernel void subgroup_sum(__global const int* x, __global int* total, uint n) {
  const uint i = get_global_id(0);
  const uint lane = get_sub_group_local_id();

  // A lane with no element stays, since the others will ask it for a value.
  const int sum = sum_of_lanes(i < n ? x[i] : 0);
  if (lane == 0) atomic_add(&total[0], sum);
}
