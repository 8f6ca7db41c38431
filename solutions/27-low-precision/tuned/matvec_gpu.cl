// The product with 8-bit weights, shaped for a GPU. The lesson's kernel loads four bytes of x for
// each byte of weights, and has few loads in flight. Here a work-item takes 16 weights from each of
// ROWS rows at once, and all the rows use the same 16 floats of x.
//
// The host defines ROWS and GROUP_SIZE, a multiple of 8 and at least 8 * ROWS.

// A card converts integers to floats at a fraction of the speed at which it adds. So each byte is
// put among the digits of a float instead, at the place that is worth 1: the lowest in 2^23, and
// the next in 2^15. Flipping its sign bit adds 128, and one subtraction leaves the level.
float low_level(uint word) { return as_float((word & 0xffu) ^ 0x4b000080u) - 8388736.0f; }
float next_level(uint word) { return as_float((word & 0xff00u) ^ 0x47008000u) - 32896.0f; }

float add_word(float sum, uint word, float4 values) {
  sum += low_level(word) * values.x;
  sum += next_level(word) * values.y;
  sum += low_level(word >> 16) * values.z;
  return sum + next_level(word >> 16) * values.w;
}

__kernel void matvec_gpu(__global const uint4* restrict weights,
                         __global const float* restrict scales, __global const float4* restrict x,
                         __global float* restrict y, uint rows, uint columns) {
  __local float partial[ROWS][GROUP_SIZE + 8];
  __local float eighths[8 * ROWS];
  const uint t = get_local_id(0);
  const uint top = get_group_id(0) * ROWS;
  const uint vectors = columns / 16;

  float sums[ROWS];
#pragma unroll
  for (uint r = 0; r < ROWS; ++r) sums[r] = 0.0f;

  for (uint v = t; v < vectors; v += GROUP_SIZE) {
    // Rows past the end repeat the last one, so the loads need no guard.
    uint4 words[ROWS];
    float scale[ROWS];
#pragma unroll
    for (uint r = 0; r < ROWS; ++r) {
      const uint at = min(top + r, rows - 1) * vectors + v;
      words[r] = weights[at];
      scale[r] = scales[at / 2];
    }
    const float4 a = x[4 * v], b = x[4 * v + 1], c = x[4 * v + 2], d = x[4 * v + 3];
#pragma unroll
    for (uint r = 0; r < ROWS; ++r) {
      const float front = add_word(add_word(0.0f, words[r].x, a), words[r].y, b);
      sums[r] += scale[r] * add_word(add_word(front, words[r].z, c), words[r].w, d);
    }
  }

  // Eight work-items add up each row. The padding puts neighbouring rows in different banks.
#pragma unroll
  for (uint r = 0; r < ROWS; ++r) partial[r][t] = sums[r];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 8 * ROWS) {
    float sum = 0.0f;
    for (uint i = 0; i < GROUP_SIZE; i += 8) sum += partial[t / 8][i + t % 8];
    eighths[t] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < ROWS && top + t < rows) {
    float sum = 0.0f;
    for (uint i = 0; i < 8; ++i) sum += eighths[8 * t + i];
    y[top + t] = sum;
  }
}
