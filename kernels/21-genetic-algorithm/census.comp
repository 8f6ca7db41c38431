#version 450
// One workgroup records the lowest and the mean of n costs, in best[generation] and
// mean[generation]. The host defines GROUP_SIZE, a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Costs { float costs[]; };
layout(std430, binding = 1) buffer Best { float best[]; };
layout(std430, binding = 2) buffer Mean { float mean[]; };
layout(push_constant) uniform Arguments { uint n; uint generation; };

shared float lows[GROUP_SIZE];
shared float sums[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;

  // TODO: find the lowest and the sum of costs[t], costs[t + GROUP_SIZE] and so on.
  // TODO: combine the invocations' results as two trees, and have one invocation store them.
}
