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

  // An invocation with no costs must bring something that changes neither result.
  float low = costs[0];
  float sum = 0.0;
  for (uint i = t; i < n; i += GROUP_SIZE) {
    low = min(low, costs[i]);
    sum += costs[i];
  }
  lows[t] = low;
  sums[t] = sum;
  barrier();

  // Two trees share one set of barriers.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      lows[t] = min(lows[t], lows[t + stride]);
      sums[t] += sums[t + stride];
    }
    barrier();
  }

  if (t == 0) {
    best[generation] = lows[0];
    mean[generation] = sums[0] / n;
  }
}
