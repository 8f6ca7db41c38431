// The product with 8-bit weights, shaped for a processor. A block of 32 weights is two vectors,
// which are widened in registers and meet their scale once. ROWS rows share each load of x, and
// their sums do not wait for each other.
//
// The host defines ROWS. Launch work-groups of one work-item, one for every ROWS rows.
__kernel void matvec_cpu(__global const char16* restrict weights,
                         __global const float* restrict scales, __global const float16* restrict x,
                         __global float* restrict y, uint rows, uint columns) {
  // The rows are far apart, so that the next work-item carries on where each of them ends, and the
  // processor sees a few long runs of memory to fetch ahead in.
  const size_t top = get_global_id(0);
  const size_t gap = get_global_size(0);
  const size_t blocks = columns / 32;

  // Rows past the end repeat the last one, so the main loop needs no guard.
  size_t first_block[ROWS];
  float16 sums[ROWS];
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    first_block[r] = min(top + r * gap, (size_t)rows - 1) * blocks;
    sums[r] = 0.0f;
  }

  for (size_t b = 0; b < blocks; ++b) {
    const float16 front = x[2 * b];
    const float16 back = x[2 * b + 1];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const size_t block = first_block[r] + b;
      const float16 part = convert_float16(weights[2 * block]) * front;
      sums[r] =
          fma(fma(convert_float16(weights[2 * block + 1]), back, part), scales[block], sums[r]);
    }
  }

#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    const float8 eight = sums[r].lo + sums[r].hi;
    const float4 four = eight.lo + eight.hi;
    if (top + r * gap < rows) y[top + r * gap] = (four.x + four.y) + (four.z + four.w);
  }
}
