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

  // The exp is inside the guard: exp(-0) would add 1 for each spare invocation.
  partial[t] = i < n ? exp(-x[i]) : 0.0;
  barrier();

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }

  if (t == 0) totals[group] = partial[0];
}
