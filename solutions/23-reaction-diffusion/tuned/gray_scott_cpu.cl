// Two steps of Gray-Scott shaped for a processor. Each work-group is one work-item, which takes a
// band of whole rows. The step in between is kept for only three rows at a time, in the band's part
// of `ring`, which is small enough to stay in the cache.

#define DU 0.16f
#define DV 0.08f

// Where one row of each chemical starts.
typedef struct {
  __global float* u;
  __global float* v;
} Row;

// A float16 that may start at any float: if a cell is aligned, the one beside it is not.
typedef float16 __attribute__((aligned(4))) Sixteen;

// Steps the cell, or the 16 cells, at column x. T is float or Sixteen.
#define AT(T, pointer) (*(__global T*)(pointer))
#define AROUND(T, c, x, left, right) \
  (AT(T, row.c + left) + AT(T, row.c + right) + AT(T, above.c + x) + AT(T, below.c + x))
#define STEP(T, x, left, right)                                               \
  {                                                                           \
    const T a = AT(T, row.u + x);                                             \
    const T b = AT(T, row.v + x);                                             \
    const T laplacian_u = AROUND(T, u, x, left, right) - 4.0f * a;            \
    const T laplacian_v = AROUND(T, v, x, left, right) - 4.0f * b;            \
    AT(T, next.u + x) = a + DU * laplacian_u - a * b * b + feed * (1.0f - a); \
    AT(T, next.v + x) = b + DV * laplacian_v + a * b * b - (feed + kill) * b; \
  }

// Only the ends of a row wrap round, so everything between them can be done 16 cells at a time,
// with no division and no scattered loads. Unless this is inlined, PoCL splits each vector in two.
__attribute__((always_inline)) void step_row(Row above, Row row, Row below, Row next, size_t width,
                                             float feed, float kill) {
  const size_t last = width - 1;
  STEP(float, 0, last, min(last, (size_t)1));
  if (width >= 18) {
    // The first and last vectors overlap their neighbours, so that those between can be aligned.
    // A cell that is done twice gets the same value twice.
    STEP(Sixteen, 1, 0, 2);
    for (size_t x = 16; x + 16 <= last; x += 16) STEP(Sixteen, x, x - 1, x + 1);
    STEP(Sixteen, last - 16, last - 17, last - 15);
  } else {
    for (size_t x = 1; x < last; ++x) STEP(float, x, x - 1, x + 1);
  }
  STEP(float, last, last - min(last, (size_t)1), 0);
}

Row row_at(__global float* u, __global float* v, size_t start) {
  const Row row = {u + start, v + start};
  return row;
}

// `ring` has six rows of `pitch` floats for each band.
__kernel void gray_scott_cpu(__global float* u, __global float* v, __global float* next_u,
                             __global float* next_v, __global float* ring, uint width, uint height,
                             uint pitch, float feed, float kill) {
  const size_t band = get_global_id(0);
  const size_t first = band * height / get_global_size(0);
  const size_t end = (band + 1) * height / get_global_size(0);
  __global float* ring_u = ring + band * 6 * pitch;
  __global float* ring_v = ring_u + 3 * pitch;
#define OLD(y) row_at(u, v, (y) % height * width)
#define BETWEEN(y) row_at(ring_u, ring_v, (y) % 3 * pitch)

  // Rows are counted from `height` here, so that the one above row 0 has a number.
  const size_t top = height + first;
  step_row(OLD(top + height - 2), OLD(top - 1), OLD(top), BETWEEN(top - 1), width, feed, kill);
  step_row(OLD(top - 1), OLD(top), OLD(top + 1), BETWEEN(top), width, feed, kill);
  for (size_t y = top; y < height + end; ++y) {
    step_row(OLD(y), OLD(y + 1), OLD(y + 2), BETWEEN(y + 1), width, feed, kill);
    step_row(BETWEEN(y - 1), BETWEEN(y), BETWEEN(y + 1),
             row_at(next_u, next_v, (y - height) * width), width, feed, kill);
  }
}
