#version 450
// y = weights x + biases, and then gelu of that if `activate` is not 0. Each workgroup does one
// row. The weights are halves, stored row by row, and `columns` is even. Each element of `weights`
// is a pair of neighbours.
//
// The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 1) readonly buffer Biases { float biases[]; };
layout(std430, binding = 2) readonly buffer X { float x[]; };
layout(std430, binding = 3) buffer Y { float y[]; };
layout(push_constant) uniform Arguments {
  uint columns;
  uint activate;
};

shared float partial[GROUP_SIZE];

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
float gelu(float z) {
  const float inner = 0.7978845608 * (z + 0.044715 * z * z * z);
  return 0.5 * z * (1.0 + tanh(clamp(inner, -10.0, 10.0)));
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint row = gl_WorkGroupID.x;
  const uint pairs = columns / 2;

  // TODO: add up this invocation's share of the row's products, in a float.

  // TODO: add those sums as a tree. Then one invocation finishes y[row].
}
