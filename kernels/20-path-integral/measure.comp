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

  // TODO: go through sites t, t + GROUP_SIZE and so on. Add up x * x, and count each x in bin
  //       floor(x * BINS_PER_UNIT) + BINS / 2, if there is such a bin.
  // TODO: add up the invocations' sums as a tree, and add the mean to sums[chain].
}
