#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Adds n integers to total[0], which the host has zeroed, with one atomic for each subgroup.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { int x[]; };
layout(std430, binding = 1) buffer Total { int total[]; };
layout(push_constant) uniform Arguments { uint n; };

// The sum of `value` over the subgroup, for every lane. All the lanes must call it together.
int sum_of_lanes(int value) {
  for (uint gap = gl_SubgroupSize / 2; gap != 0; gap /= 2) {
    value += subgroupShuffleXor(value, gap);
  }
  return value;
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint lane = gl_SubgroupInvocationID;

  // A lane with no element stays, since the others will ask it for a value.
  const int sum = sum_of_lanes(i < n ? x[i] : 0);
  if (lane == 0) atomicAdd(total[0], sum);
}
