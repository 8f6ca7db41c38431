// One step of Gray-Scott shaped for a processor. Each work-group is one work-item, which takes a
// band of whole rows. Only the ends of a row wrap round, so everything between them can be done 16
// cells at a time, with no division and no scattered loads.

#define DU 0.16f
#define DV 0.08f

// A float16 that may start at any float: if a cell is aligned, the one beside it is not.
typedef float16 __attribute__((aligned(4))) Sixteen;

// Steps the cell, or the 16 cells, at column x. T is float or Sixteen.
#define AT(T, pointer) (*(__global T*)(pointer))
#define AROUND(T, p, x, left, right) \
  (AT(T, p + row + left) + AT(T, p + row + right) + AT(T, p + above + x) + AT(T, p + below + x))
#define STEP(T, x, left, right)                                                     \
  {                                                                                 \
    const T a = AT(T, u + row + x);                                                 \
    const T b = AT(T, v + row + x);                                                 \
    const T laplacian_u = AROUND(T, u, x, left, right) - 4.0f * a;                  \
    const T laplacian_v = AROUND(T, v, x, left, right) - 4.0f * b;                  \
    AT(T, next_u + row + x) = a + DU * laplacian_u - a * b * b + feed * (1.0f - a); \
    AT(T, next_v + row + x) = b + DV * laplacian_v + a * b * b - (feed + kill) * b; \
  }

__kernel void gray_scott_cpu(__global const float* restrict u, __global const float* restrict v,
                             __global float* restrict next_u, __global float* restrict next_v,
                             uint width, uint height, float feed, float kill) {
  const size_t first = get_global_id(0) * height / get_global_size(0);
  const size_t end = (get_global_id(0) + 1) * height / get_global_size(0);
  const size_t last = width - 1;

  for (size_t y = first; y < end; ++y) {
    const size_t above = (y == 0 ? height - 1 : y - 1) * width;
    const size_t row = y * width;
    const size_t below = (y + 1 == height ? 0 : y + 1) * width;

    STEP(float, 0, last, 1 % width);
    if (width >= 18) {
      // The first and last vectors overlap their neighbours, so that those between can be aligned.
      // A cell that is done twice gets the same value twice.
      STEP(Sixteen, 1, 0, 2);
      for (size_t x = 16; x + 16 <= last; x += 16) STEP(Sixteen, x, x - 1, x + 1);
      STEP(Sixteen, last - 16, last - 17, last - 15);
    } else {
      for (size_t x = 1; x < last; ++x) STEP(float, x, x - 1, x + 1);
    }
    STEP(float, last, (last + last) % width, 0);
  }
}
