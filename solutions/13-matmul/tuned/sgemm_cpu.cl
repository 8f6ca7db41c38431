// c = a b, shaped for a processor. The cache takes the place of local memory, so there are no tiles
// to fill and no barriers. What remains of the lesson is register blocking, in vectors: a work-item
// keeps ROWS x VECTORS float16 sums in registers from the first k to the last.
//
// The block should be as large as the registers allow. AVX-512 has 32, each of one float16: 6 x 4
// sums, 4 vectors of b and one factor from a take 29, and 10 loads feed 24 multiply-adds. AVX2 has
// room for only 8 float16s, so there the block is 6 x 1.
//
// `panels` is b as pack_cpu leaves it. Launch work-groups of one work-item, one for each block of
// c, with x running down c: a core's next block then needs the panel that is already in its cache.
#ifndef ROWS
#define ROWS 6
#endif
#ifndef VECTORS
#define VECTORS 4
#endif

__kernel void sgemm_cpu(__global const float* restrict a, __global const float16* restrict panels,
                        __global float* restrict c, uint rows, uint columns, uint depth) {
  const size_t top = get_global_id(0) * ROWS;
  __global const float16* panel = panels + get_global_id(1) * depth * VECTORS;

  // Rows past the end repeat the last one, so the main loop needs no guard.
  __global const float* a_rows[ROWS];
  float16 sums[ROWS][VECTORS];
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    a_rows[i] = a + min(top + i, (size_t)rows - 1) * depth;
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) sums[i][v] = 0.0f;
  }

  for (size_t k = 0; k < depth; ++k) {
    float16 from_b[VECTORS];
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) from_b[v] = panel[k * VECTORS + v];
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      const float16 from_a = a_rows[i][k];
      // Some drivers leave a * b + c as two instructions, which halves the speed.
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) sums[i][v] = fma(from_a, from_b[v], sums[i][v]);
    }
  }

  // The edges need indices that are not constants, which would keep `sums` out of registers.
  // So they work on a copy.
  float16 block[ROWS][VECTORS];
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) block[i][v] = sums[i][v];
  }
  for (size_t i = 0; i < min((size_t)ROWS, rows - top); ++i) {
    __global float* c_row = c + (top + i) * columns;
    for (size_t v = 0; v < VECTORS; ++v) {
      const size_t left = (get_global_id(1) * VECTORS + v) * 16;
      if (left + 16 <= columns) {
        vstore16(block[i][v], 0, c_row + left);
      } else {
        for (size_t column = left; column < columns; ++column) {
          c_row[column] = ((float*)&block[i][v])[column - left];
        }
      }
    }
  }
}
