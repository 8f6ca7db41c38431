// c = a b, shaped for a GPU. It is the lesson's register blocking, with three more ideas that leave
// little but multiply-adds in the loop:
//
// - Loads are float4s. A work-item's 8 x 8 sums then need 4 loads for each 64 multiply-adds.
//   For a large product it has 8 x 16 sums, which need 6 for each 128.
// - The next tiles travel from global memory while this round's are multiplied. They go into a
//   second pair of tiles, so one barrier a round is enough. This is double buffering.
// - In the same way, the factors for k + 1 leave local memory while those for k are multiplied.
//
// Launch one work-group of THREADS for each TILE_ROWS x TILE_COLUMNS piece of c.
// Those are 64 or 128, TILE_DEPTH is 8 or 16, the THREAD sizes are 4, 8 or 16, and each tile has a
// vector for every work-item. Two promises make the kernel faster: ALIGNED, that `columns` and
// `depth` are multiples of 4, and WHOLE_TILES, that no tile hangs over an edge. Without ALIGNED, a
// vector moves as four floats, and only the cache makes up for requests that are not coalesced.
#ifndef TILE_ROWS
#define TILE_ROWS 128
#endif
#ifndef TILE_COLUMNS
#define TILE_COLUMNS 64
#endif
#ifndef TILE_DEPTH
#define TILE_DEPTH 16
#endif
#ifndef THREAD_ROWS
#define THREAD_ROWS 8
#endif
#ifndef THREAD_COLUMNS
#define THREAD_COLUMNS 8
#endif
#ifndef ALIGNED
#define ALIGNED 0
#endif
#ifndef WHOLE_TILES
#define WHOLE_TILES 0
#endif

#define DOWN (TILE_ROWS / THREAD_ROWS)
#define ACROSS (TILE_COLUMNS / THREAD_COLUMNS)
#define THREADS (DOWN * ACROSS)
// The vectors of each tile that one work-item brings from global memory.
#define LOADS_OF_A (TILE_ROWS * TILE_DEPTH / 4 / THREADS)
#define LOADS_OF_B (TILE_DEPTH * TILE_COLUMNS / 4 / THREADS)

// An array that is passed to a real call needs an address, and so cannot stay in registers.
#define INLINE static inline __attribute__((always_inline))

// OpenCL's vectors take no subscripts, but a union can show one as an array.
typedef union {
  float4 whole;
  float part[4];
} Vector;

// a's tile is stored transposed, so that one vector holds four rows' factors for one k. A row of
// the array has four values of k, and the spare vectors spread a warp's stores over the banks.
typedef struct {
  Vector a[TILE_DEPTH / 4][TILE_ROWS + 32 / TILE_DEPTH];
  float4 b[TILE_DEPTH][TILE_COLUMNS / 4];
} Tiles;

// A work-item's share of the next tiles, on its way to local memory.
typedef struct {
  Vector a[LOADS_OF_A];
  float4 b[LOADS_OF_B];
} Share;

// What a work-item multiplies for one k.
typedef struct {
  Vector a[THREAD_ROWS / 4];
  float4 b[THREAD_COLUMNS / 4];
} Factors;

// Four neighbours in a row of a matrix, with zeros for those past its edges.
INLINE float4 load4(__global const float* matrix, uint rows, uint columns, uint row, uint column) {
  Vector value = {(float4)0.0f};
#pragma unroll
  for (uint i = 0; i < 4; i += ALIGNED ? 4 : 1) {
    if (WHOLE_TILES || (row < rows && column + i < columns)) {
      __global const float* from = matrix + (row * columns + column + i);
      if (ALIGNED) value.whole = *(__global const float4*)from;
      if (!ALIGNED) value.part[i] = *from;
    }
  }
  return value.whole;
}

INLINE void store4(__global float* matrix, uint rows, uint columns, uint row, uint column,
                   float4 whole) {
  const Vector value = {whole};
#pragma unroll
  for (uint i = 0; i < 4; i += ALIGNED ? 4 : 1) {
    if (WHOLE_TILES || (row < rows && column + i < columns)) {
      __global float* to = matrix + (row * columns + column + i);
      if (ALIGNED) *(__global float4*)to = whole;
      if (!ALIGNED) *to = value.part[i];
    }
  }
}

// The column and row of this work-item's i-th vector, in a piece of a matrix `width` floats wide.
INLINE uint2 place(uint i, uint width) {
  const uint t = get_local_id(0);
  const uint across = width / 4;
  return (uint2)(t % across * 4, t / across + i * (THREADS / across));
}

INLINE Share fetch(__global const float* a, __global const float* b, uint rows, uint columns,
                   uint depth, uint start) {
  // The last fetches are past the end, and never used. With no guards, they must repeat a tile.
  if (WHOLE_TILES) start = min(start, depth - TILE_DEPTH);
  Share share;
#pragma unroll
  for (uint i = 0; i < LOADS_OF_A; ++i) {
    const uint2 at = place(i, TILE_DEPTH);
    share.a[i].whole = load4(a, rows, depth, get_group_id(1) * TILE_ROWS + at.y, start + at.x);
  }
#pragma unroll
  for (uint i = 0; i < LOADS_OF_B; ++i) {
    const uint2 at = place(i, TILE_COLUMNS);
    share.b[i] = load4(b, depth, columns, start + at.y, get_group_id(0) * TILE_COLUMNS + at.x);
  }
  return share;
}

INLINE void publish(Share share, __local Tiles* tiles) {
#pragma unroll
  for (uint i = 0; i < LOADS_OF_A; ++i) {
    const uint2 at = place(i, TILE_DEPTH);
#pragma unroll
    for (uint k = 0; k < 4; ++k)
      tiles->a[at.x / 4][k * (TILE_ROWS / 4) + at.y / 4].part[at.y % 4] = share.a[i].part[k];
  }
#pragma unroll
  for (uint i = 0; i < LOADS_OF_B; ++i) {
    const uint2 at = place(i, TILE_COLUMNS);
    tiles->b[at.y][at.x / 4] = share.b[i];
  }
}

// A work-item's vectors are spread across the tile, so that a warp's lie side by side.
INLINE Factors factors_for(__local const Tiles* tiles, uint k, uint x, uint y) {
  Factors factors;
#pragma unroll
  for (uint i = 0; i < THREAD_ROWS / 4; ++i)
    factors.a[i].whole = tiles->a[k / 4][k % 4 * (TILE_ROWS / 4) + y + i * DOWN].whole;
#pragma unroll
  for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) factors.b[j] = tiles->b[k][x + j * ACROSS];
  return factors;
}

INLINE void multiply(Factors factors, float4 sums[THREAD_ROWS][THREAD_COLUMNS / 4]) {
#pragma unroll
  for (uint i = 0; i < THREAD_ROWS; ++i) {
#pragma unroll
    for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) {
      sums[i][j] += factors.a[i / 4].part[i % 4] * factors.b[j];
    }
  }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void sgemm_gpu(
    __global const float* restrict a, __global const float* restrict b, __global float* restrict c,
    uint rows, uint columns, uint depth) {
  __local Tiles tiles[2];
  // Lanes zigzag along two rows of work-items. Four neighbours then want only two vectors of each
  // tile, and NVIDIA's local memory can serve such a request in fewer passes.
  const uint t = get_local_id(0);
  const uint x = t / 2 % ACROSS;
  const uint y = t / (2 * ACROSS) * 2 + t % 2;

  float4 sums[THREAD_ROWS][THREAD_COLUMNS / 4] = {{(float4)0.0f}};
  // The multiplying runs one k behind the loading, so it starts with zeros and ends after the loop.
  Factors now = {{{(float4)0.0f}}, {(float4)0.0f}};
  uint side = 0;
  publish(fetch(a, b, rows, columns, depth, 0), &tiles[side]);
  Share share = fetch(a, b, rows, columns, depth, TILE_DEPTH);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint start = 0; start < depth; start += TILE_DEPTH) {
#pragma unroll
    for (uint k = 0; k < TILE_DEPTH; ++k) {
      const Factors next = factors_for(&tiles[side], k, x, y);
      multiply(now, sums);
      now = next;
    }
    // Everyone finished with the other tiles before the previous barrier.
    side ^= 1;
    publish(share, &tiles[side]);
    // These loads have the whole of the next round in which to arrive. After the barrier they
    // might not: to save registers, a compiler may move them down to where they are used.
    share = fetch(a, b, rows, columns, depth, start + 2 * TILE_DEPTH);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  multiply(now, sums);

#pragma unroll
  for (uint i = 0; i < THREAD_ROWS; ++i) {
#pragma unroll
    for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) {
      store4(c, rows, columns, get_group_id(1) * TILE_ROWS + (y + i / 4 * DOWN) * 4 + i % 4,
             get_group_id(0) * TILE_COLUMNS + (x + j * ACROSS) * 4, sums[i][j]);
    }
  }
}
