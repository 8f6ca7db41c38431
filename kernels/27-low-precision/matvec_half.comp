#version 450
// y = weights x, where the weights are halves, stored row by row. Each workgroup takes one row.
// `columns` is a multiple of 32. The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 1) readonly buffer X { float x[]; };
layout(std430, binding = 2) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; };

shared float scratch[GROUP_SIZE];

// Lesson 4's tree. All the invocations must call it together, and each gets the sum.
float sum_of_group(float value) {
  const uint t = gl_LocalInvocationID.x;
  scratch[t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    barrier();
  }
  return scratch[0];
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint row = gl_WorkGroupID.x;
  const uint pairs = columns / 2;

  // TODO: take pairs t, t + GROUP_SIZE, ... of this row. Widen each pair of weights to floats,
  // multiply them by their elements of x, and add up the products.
  // TODO: add up the invocations' sums with sum_of_group(), and store y[row].
}
