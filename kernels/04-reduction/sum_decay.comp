#version 450
// Each workgroup adds up exp(-x) over its part of x, and stores the result in totals[group].
// The host then adds up the totals with sum.comp.

// The host defines GROUP_SIZE, the workgroup size, as a power of two.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;
  const uint group = gl_WorkGroupID.x;

  // TODO: put exp(-x[i]) in partial[t]. What should a spare invocation put there?

  // TODO: add up partial and store the total, as in sum.comp.
}
