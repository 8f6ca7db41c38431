#version 450
// y is the softmax of each row of x, in two passes. Each workgroup takes one row.
// The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; };

shared float scratch[GROUP_SIZE];

const float FLT_MAX = 3.402823466e38;

// The largest of the workgroup's values, or else their sum. All its invocations must call this
// together, and each gets the answer.
float reduce(float value, bool wants_max) {
  // TODO: bring over your function from softmax.comp.
  return value;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * columns;

  // TODO: in one pass, find the largest of this invocation's scores and the sum that goes with it.
  // TODO: find the row's largest score, move each invocation's sum to it, and add up the sums.
  // TODO: store the results, as before.
}
