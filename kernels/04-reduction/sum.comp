#version 450
// Each workgroup adds up its part of x, and stores the result in totals[group].
// The host then runs this shader on the totals, until one is left.

// The host defines GROUP_SIZE, the workgroup size, as a power of two.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

// One array for each workgroup, which all its invocations see.
shared float partial[GROUP_SIZE];

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;
  const uint group = gl_WorkGroupID.x;

  // TODO: put x[i] in partial[t], or 0 if there is no element i. Then wait at a barrier.

  // TODO: for stride = GROUP_SIZE / 2, then half of that, and so on down to 1: if t is below
  // stride, add partial[t + stride] to partial[t]. All invocations then wait at a barrier.

  // TODO: let the first invocation of the workgroup store partial[0] in totals[group].
}
