#version 450
// y is the softmax of each row of x, in three passes. Each workgroup takes one row.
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
  const uint t = gl_LocalInvocationID.x;
  // TODO: combine the values in `scratch` with a tree, and return the result to every invocation.
  // TODO: leave `scratch` safe for the next call.
  return value;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * columns;

  // This invocation's elements are x[first + c], for c = t, t + GROUP_SIZE, and so on.
  // TODO: find the row's largest score.
  // TODO: find the row's sum of exp(score - largest).
  // TODO: store each of those terms divided by the sum, or zeros if the whole row is masked.
}
