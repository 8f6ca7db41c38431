#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Stores the sum of each workgroup's elements of x in `sums`.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Sums { float sums[]; };
layout(push_constant) uniform Arguments { uint n; };

// One for each subgroup. Their size is not known yet, so there is room for subgroups of one.
shared float partial[GROUP_SIZE];

// The sum of `value` over the subgroup, for every lane. All the lanes must call it together.
float sum_of_lanes(float value) {
  for (uint gap = gl_SubgroupSize / 2; gap != 0; gap /= 2) {
    value += subgroupShuffleXor(value, gap);
  }
  return value;
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint group = gl_WorkGroupID.x;
  const uint lane = gl_SubgroupInvocationID;
  const uint subgroup = gl_SubgroupID;
  const uint subgroups = gl_NumSubgroups;

  const float own = sum_of_lanes(i < n ? x[i] : 0.0f);
  if (lane == 0) partial[subgroup] = own;
  barrier();

  // A whole subgroup takes this branch, so its lanes can still shuffle.
  if (subgroup == 0) {
    // There may be fewer subgroups than lanes, or more.
    float sum = 0.0f;
    for (uint k = lane; k < subgroups; k += gl_SubgroupSize) sum += partial[k];
    sum = sum_of_lanes(sum);
    if (lane == 0) sums[group] = sum;
  }
}
