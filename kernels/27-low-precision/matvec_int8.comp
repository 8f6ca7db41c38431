#version 450
// y = weights x, where a weight is a signed byte times the scale of its block of 32. A word holds
// four bytes, with the first column's lowest. Each workgroup takes one row. `columns` is a multiple
// of 32. The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 1) readonly buffer Scales { float scales[]; };
layout(std430, binding = 2) readonly buffer X { float x[]; };
layout(std430, binding = 3) buffer Y { float y[]; };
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

// Byte k of `word`, as a number from -128 to 127. Byte 0 is the lowest.
float level_of(uint word, int k) {
  // TODO: take the byte out, with its sign.
  return 0.0;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint row = gl_WorkGroupID.x;
  const uint words = columns / 4;
  const uint blocks = columns / 32;

  // TODO: take words t, t + GROUP_SIZE, ... of this row. Multiply each word's four levels by their
  // elements of x and by their block's scale, and add up the products.
  // TODO: add up the invocations' sums with sum_of_group(), and store y[row].
}
