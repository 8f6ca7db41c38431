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
  // TODO: bring over your shuffles from subgroup_sum.comp.
  return value;
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint group = gl_WorkGroupID.x;
  const uint lane = gl_SubgroupInvocationID;
  const uint subgroup = gl_SubgroupID;
  const uint subgroups = gl_NumSubgroups;

  // TODO: find the subgroup's sum of x, and have one lane store it in partial[subgroup].
  // TODO: wait for the other subgroups.
  // TODO: have the first subgroup add up `partial`, and one lane store that in sums[group].
}
