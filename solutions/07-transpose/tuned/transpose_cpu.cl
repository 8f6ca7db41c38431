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
#define TILE_COLUMNS 1024
#endif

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
  const size_t first_row = get_global_id(0) * TILE_ROWS;
  const size_t first_column = get_global_id(1) * TILE_COLUMNS;
  const size_t end_row = min(first_row + TILE_ROWS, (size_t)rows);
  const size_t end_column = min(first_column + TILE_COLUMNS, (size_t)columns);

  // The prefetcher follows a few dozen rows of source at the most, which limits TILE_ROWS.
  for (size_t left = first_column; left < end_column; left += 16) {
    for (size_t top = first_row; top < end_row; top += 16) {
      __global const float* from = source + top * columns + left;
      __global float* to = target + left * rows + top;

      if (top + 16 <= rows && left + 16 <= columns) {
        // A pointer to float16 must be at the start of a line. vload16 and vstore16 work anywhere,
        // but are slower.
        float16 lines[16];
        if (columns % 16 == 0) {
#pragma unroll
          for (size_t i = 0; i < 16; ++i) lines[i] = *(__global const float16*)(from + i * columns);
        } else {
#pragma unroll
          for (size_t i = 0; i < 16; ++i) lines[i] = vload16(0, from + i * columns);
        }
        transpose_square(lines);
        if (rows % 16 == 0) {
#pragma unroll
          for (size_t i = 0; i < 16; ++i) STREAM(lines[i], (__global float16*)(to + i * rows));
        } else {
#pragma unroll
          for (size_t i = 0; i < 16; ++i) vstore16(lines[i], 0, to + i * rows);
        }
      } else {
        // A square that hangs over an edge goes one element at a time.
        for (size_t x = 0; x < min((size_t)16, columns - left); ++x) {
          for (size_t y = 0; y < min((size_t)16, rows - top); ++y) {
            to[x * rows + y] = from[y * columns + x];
          }
        }
      }
    }
  }
}
