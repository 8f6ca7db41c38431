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

  // Each weight is used once, so the time goes on fetching them. In each round the work-group reads
  // one unbroken run.
  float sum = 0.0f;
  for (uint pair = t; pair < pairs; pair += GROUP_SIZE) {
    const float2 w = vload_half2(row * pairs + pair, weights);
    sum += w.x * x[2 * pair] + w.y * x[2 * pair + 1];
  }

  partial[t] = sum;
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) {
    const float z = partial[0] + biases[row];
    y[row] = activate != 0 ? gelu(z) : z;
  }
}
