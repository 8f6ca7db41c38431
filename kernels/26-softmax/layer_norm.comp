#version 450
// Adds `update` to x, and stores the layer normalisation of each new row in y. Each workgroup takes
// one row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS columns.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Update { float update[]; };
layout(std430, binding = 2) readonly buffer Gain { float gain[]; };
layout(std430, binding = 3) readonly buffer Bias { float bias[]; };
layout(std430, binding = 4) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; float epsilon; };

shared float scratch[GROUP_SIZE];

// The sum of the workgroup's values. All its invocations must call this together, and each gets the
// answer.
float sum_of_group(float value) {
  // TODO: bring over the half of `reduce` that adds.
  return value;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];

  // TODO: add `update` to x, keep the new values, and find the row's mean.
  // TODO: find the row's variance, from `values`.
  // TODO: store y.
}
