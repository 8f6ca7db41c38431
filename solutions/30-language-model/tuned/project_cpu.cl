// `project`, shaped for a processor. Each work-group is one work-item, which does ROWS rows. It
// goes along four of them at once, so that one load of `x` serves four sums that do not wait for
// each other.
//
// The host defines ROWS as a multiple of 4. `columns` is a multiple of 8.

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
float gelu(float z) {
  const float inner = 0.7978845608f * (z + 0.044715f * z * z * z);
  return 0.5f * z * (1.0f + tanh(clamp(inner, -10.0f, 10.0f)));
}

float lanes_added(float8 eight) {
  const float4 four = eight.lo + eight.hi;
  return four.x + four.y + four.z + four.w;
}

__kernel void project_cpu(__global const half* restrict weights,
                          __global const float* restrict biases, __global const float* restrict x,
                          __global float* restrict y, uint rows, uint columns, uint activate) {
  const uint first = get_global_id(0) * ROWS;
  const uint end = min(first + ROWS, rows);
  const size_t eights = columns / 8;

  for (uint row = first; row < end; row += 4) {
    // Past the end, the last row is repeated.
    const size_t a = row * eights;
    const size_t b = min(row + 1, end - 1) * eights;
    const size_t c = min(row + 2, end - 1) * eights;
    const size_t d = min(row + 3, end - 1) * eights;
    float8 sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (size_t i = 0; i < eights; ++i) {
      const float8 eight = vload8(i, x);
      sums[0] += vload_half8(a + i, weights) * eight;
      sums[1] += vload_half8(b + i, weights) * eight;
      sums[2] += vload_half8(c + i, weights) * eight;
      sums[3] += vload_half8(d + i, weights) * eight;
    }
    for (uint k = 0; k < 4 && row + k < end; ++k) {
      const float z = lanes_added(sums[k]) + biases[row + k];
      y[row + k] = activate != 0 ? gelu(z) : z;
    }
  }
}
