// A transpose shaped for a processor. Its caches move lines of 64 bytes, which is one float16, so
// the unit of work is a square of 16 x 16: read 16 whole lines, transpose them in registers, and
// write 16 whole lines. That needs no local memory and no barrier.
//
// Launch work-groups of one work-item, one for each TILE_ROWS x TILE_COLUMNS piece of source, with
// x running down it. Both sizes are multiples of 16.
#ifndef TILE_ROWS
#define TILE_ROWS 32
#endif
#ifndef TILE_COLUMNS
#define TILE_COLUMNS 2048
#endif

// Memory takes two neighbouring lines faster than two far apart, so the squares that lie one above
// another are stored together. More would be better still, but the prefetcher follows only a few
// dozen rows of source.
#define SQUARES (TILE_ROWS / 16)

// An ordinary store first fetches its line from memory, only to overwrite all of it. A streaming
// store does not, which saves a third of the traffic. OpenCL has no word for one, but clang does.
#if defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM(value, address) __builtin_nontemporal_store(value, address)
#endif
#endif
#ifndef STREAM
#define STREAM(value, address) (*(address) = (value))
#endif

// An element's place in a square is 8 bits: four of row, then four of column. Dealing the 256
// elements into evens and odds moves the last bit to the front, so four deals swap row and column.
static inline __attribute__((always_inline)) void transpose_square(float16 lines[16]) {
#pragma unroll
  for (int deal = 0; deal < 4; ++deal) {
    float16 dealt[16];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      dealt[i] = (float16)(lines[2 * i].even, lines[2 * i + 1].even);
      dealt[i + 8] = (float16)(lines[2 * i].odd, lines[2 * i + 1].odd);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) lines[i] = dealt[i];
  }
}

__kernel void transpose_cpu(__global const float* restrict source, __global float* restrict target,
                            uint rows, uint columns) {
  const size_t top = get_global_id(0) * TILE_ROWS;
  const size_t first = get_global_id(1) * TILE_COLUMNS;

  for (size_t left = first; left < min(first + TILE_COLUMNS, (size_t)columns); left += 16) {
    __global const float* from = source + top * columns + left;
    __global float* to = target + left * rows + top;

    if (top + TILE_ROWS <= rows && left + 16 <= columns) {
      // A pointer to float16 must be at the start of a line. vload16 and vstore16 work anywhere,
      // but are slower.
      float16 lines[TILE_ROWS];
      if (columns % 16 == 0) {
#pragma unroll
        for (size_t y = 0; y < TILE_ROWS; ++y) {
          lines[y] = *(__global const float16*)(from + y * columns);
        }
      } else {
#pragma unroll
        for (size_t y = 0; y < TILE_ROWS; ++y) lines[y] = vload16(0, from + y * columns);
      }
#pragma unroll
      for (int s = 0; s < SQUARES; ++s) transpose_square(lines + 16 * s);
      if (rows % 16 == 0) {
#pragma unroll
        for (size_t i = 0; i < TILE_ROWS; ++i) {
          const size_t x = i / SQUARES, s = i % SQUARES;
          STREAM(lines[16 * s + x], (__global float16*)(to + x * rows) + s);
        }
      } else {
#pragma unroll
        for (size_t i = 0; i < TILE_ROWS; ++i) {
          const size_t x = i / SQUARES, s = i % SQUARES;
          vstore16(lines[16 * s + x], s, to + x * rows);
        }
      }
    } else {
      // What hangs over an edge goes one element at a time.
      for (size_t x = 0; x < min((size_t)16, columns - left); ++x) {
        for (size_t y = 0; y < min((size_t)TILE_ROWS, rows - top); ++y) {
          to[x * rows + y] = from[y * columns + x];
        }
      }
    }
  }
}
