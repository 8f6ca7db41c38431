// y = weights x + biases, and then gelu of that if `activate` is not 0. Each work-group does one
// row. The weights are halves, stored row by row, and `columns` is even.
//
// The host defines GROUP_SIZE as a power of two.

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
float gelu(float z) {
  const float inner = 0.7978845608f * (z + 0.044715f * z * z * z);
  return 0.5f * z * (1.0f + tanh(clamp(inner, -10.0f, 10.0f)));
}

__kernel void project(__global const half* weights, __global const float* biases,
                      __global const float* x, __global float* y, uint columns, uint activate) {
  __local float partial[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint row = get_group_id(0);
  const uint pairs = columns / 2;

  // TODO: add up this work-item's share of the row's products, in a float.

  // TODO: add those sums as a tree. Then one work-item finishes y[row].
}
