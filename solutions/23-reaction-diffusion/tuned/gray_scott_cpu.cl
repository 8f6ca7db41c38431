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

// A float16 that may start at any float, since a row need not be a multiple of 16 long.
typedef float16 __attribute__((aligned(4))) Sixteen;

#define AT(T, pointer) (*(__global T*)(pointer))

// Steps the cell, or the 16 cells, at column x. T is float or Sixteen. They hold a and b, and their
// neighbours to the left and right add up to sides_u and sides_v.
#define STEP(T, x, a, b, sides_u, sides_v)                                              \
  {                                                                                     \
    const T laplacian_u = sides_u + AT(T, above.u + x) + AT(T, below.u + x) - 4.0f * a; \
    const T laplacian_v = sides_v + AT(T, above.v + x) + AT(T, below.v + x) - 4.0f * b; \
    AT(T, next.u + x) = a + DU * laplacian_u - a * b * b + feed * (1.0f - a);           \
    AT(T, next.v + x) = b + DV * laplacian_v + a * b * b - (feed + kill) * b;           \
  }

// Each cell's left neighbour plus its right one. Moving lanes within registers is much faster than
// two loads that each straddle two cache lines.
#define SIDES(before, here, after)                                    \
  ((float16)(before, here.s012, here.s3456, here.s789a, here.sbcde) + \
   (float16)(here.s1234, here.s5678, here.s9abc, here.sdef, after))

// Only the ends of a row wrap round, so it can be done 16 cells at a time, with no scattered loads.
// Unless this is inlined, PoCL splits each vector in two.
__attribute__((always_inline)) void step_row(Row above, Row row, Row below, Row next, size_t width,
                                             float feed, float kill) {
  float before_u = row.u[width - 1], before_v = row.v[width - 1];
  size_t x = 0;
  for (; x + 16 <= width; x += 16) {
    const size_t after = x + 16 == width ? 0 : x + 16;
    const float16 a = AT(Sixteen, row.u + x), b = AT(Sixteen, row.v + x);
    STEP(Sixteen, x, a, b, SIDES(before_u, a, row.u[after]), SIDES(before_v, b, row.v[after]));
    before_u = a.sf;
    before_v = b.sf;
  }
  for (; x < width; ++x) {
    const size_t after = x + 1 == width ? 0 : x + 1;
    const float a = row.u[x], b = row.v[x];
    STEP(float, x, a, b, before_u + row.u[after], before_v + row.v[after]);
    before_u = a;
    before_v = b;
  }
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
