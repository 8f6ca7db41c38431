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

  // A spare invocation may not leave, since the barriers wait for it. It brings a zero instead.
  partial[t] = i < n ? x[i] : 0.0;
  barrier();

  // Each round adds the upper half of what is left to the lower half.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    // The next round reads what other invocations wrote in this one.
    barrier();
  }

  if (t == 0) totals[group] = partial[0];
}
