#version 450
// Each workgroup measures one chain's path. It adds the path's mean of x * x to sums[chain],
// and counts each x in a histogram that all the chains share.
// The host defines GROUP_SIZE (a power of two), BINS, BINS_PER_UNIT, and REAL as float or double.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Paths { REAL paths[]; };
layout(std430, binding = 1) buffer Sums { REAL sums[]; };
layout(std430, binding = 2) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint sites; };

shared REAL partial[GROUP_SIZE];

void main() {
  const uint chain = gl_WorkGroupID.x;
  const uint t = gl_LocalInvocationID.x;

  REAL sum = 0;
  for (uint site = t; site < sites; site += GROUP_SIZE) {
    const REAL x = paths[chain * sites + site];
    sum += x * x;
    const int bin = int(floor(x * BINS_PER_UNIT)) + BINS / 2;
    if (bin >= 0 && bin < BINS) atomicAdd(bins[bin], 1u);
  }
  partial[t] = sum;
  barrier();

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }

  // No other workgroup has this chain, so a plain addition is safe.
  if (t == 0) sums[chain] += partial[0] / sites;
}
