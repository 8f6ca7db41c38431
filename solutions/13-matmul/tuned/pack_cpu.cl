// Copies b into panels for sgemm_cpu. A panel is VECTORS * 16 columns of b, stored as a matrix of
// its own, with zeros past b's last column.
//
// Walking down the columns of b itself would touch a new page at every step. And if its rows are a
// power of two long, they all compete for the same few places in the cache. A panel is one run of
// memory, which stays in the cache and which the prefetcher can follow.
//
// Launch work-groups of one work-item, one for each 16 rows of b.
#ifndef VECTORS
#define VECTORS 4
#endif

__kernel void pack_cpu(__global const float* restrict b, __global float16* restrict panels,
                       uint columns, uint depth) {
  const size_t first_k = get_global_id(0) * 16;
  const size_t end_k = min(first_k + 16, (size_t)depth);

  for (size_t panel = 0; panel * VECTORS * 16 < columns; ++panel) {
    for (size_t k = first_k; k < end_k; ++k) {
      for (size_t v = 0; v < VECTORS; ++v) {
        const size_t left = (panel * VECTORS + v) * 16;
        __global float16* to = panels + (panel * depth + k) * VECTORS + v;
        if (left + 16 <= columns) {
          *to = vload16(0, b + k * columns + left);
        } else {
          *to = 0.0f;
          for (size_t column = left; column < columns; ++column) {
            ((__global float*)to)[column - left] = b[k * columns + column];
          }
        }
      }
    }
  }
}
