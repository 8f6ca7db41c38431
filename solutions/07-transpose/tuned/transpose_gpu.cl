// A transpose shaped for a GPU. Memory runs at full speed only while many loads are on their way.
// The lesson's work-items have 16 bytes each on the way, in four loads; these have 64, in as many.
// A work-item loads a square of WIDTH x WIDTH floats as WIDTH vectors and transposes it in
// registers. Local memory then only has to move whole squares, so its accesses are vectors too.
//
// Launch one work-group for each TILE x TILE square of source. A vector must start at a multiple of
// its own size, so WIDTH (1, 2 or 4) must divide both `rows` and `columns`. TILE and GROUP_SIZE are
// powers of two, and a tile has at least one square for each work-item.
#ifndef TILE
#define TILE 64
#endif
#ifndef WIDTH
#define WIDTH 4
#endif
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif

// Squares along one side of a tile, and for each work-item.
#define SIDE (TILE / WIDTH)
#define SQUARES (SIDE * SIDE / GROUP_SIZE)

#if WIDTH == 4
typedef float4 Vector;
#elif WIDTH == 2
typedef float2 Vector;
#else
typedef float Vector;
#endif

// OpenCL's vectors take no subscripts, but a union can show one as an array.
typedef union {
  Vector whole;
  float part[WIDTH];
} Row;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void transpose_gpu(
    __global const Vector* restrict source, __global Vector* restrict target, uint rows,
    uint columns) {
  // Row i of the square that will be written at (x, y) is in tile[i][y][x ^ y]. The exclusive or
  // shuffles each row of the tile differently, so a column meets every bank. It does the work of
  // the lesson's padding, and takes no space.
  __local Vector tile[WIDTH][SIDE][SIDE];
  const uint top = get_group_id(1) * TILE;
  const uint left = get_group_id(0) * TILE;
  const uint x = get_local_id(0) % SIDE;
  const uint first_y = get_local_id(0) / SIDE;

  // Every load is started before any is waited for.
  Row squares[SQUARES][WIDTH];
#pragma unroll
  for (uint s = 0; s < SQUARES; ++s) {
    const uint row = top + (first_y + s * GROUP_SIZE / SIDE) * WIDTH;
    const uint column = left + x * WIDTH;
    const bool inside = row < rows && column < columns;
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) {
      squares[s][i].whole = inside ? source[((row + i) * columns + column) / WIDTH] : (Vector)0.0f;
    }
  }

#pragma unroll
  for (uint s = 0; s < SQUARES; ++s) {
    const uint y = first_y + s * GROUP_SIZE / SIDE;
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) {
      Row turned;
#pragma unroll
      for (uint j = 0; j < WIDTH; ++j) turned.part[j] = squares[s][j].part[i];
      tile[i][x][y ^ x] = turned.whole;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint s = 0; s < SQUARES; ++s) {
    const uint y = first_y + s * GROUP_SIZE / SIDE;
    const uint row = top + x * WIDTH;
    const uint column = left + y * WIDTH;
    if (row < rows && column < columns) {
#pragma unroll
      for (uint i = 0; i < WIDTH; ++i) {
        target[((column + i) * rows + row) / WIDTH] = tile[i][y][x ^ y];
      }
    }
  }
}
