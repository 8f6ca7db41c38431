// A transpose shaped for a GPU. Memory runs at full speed only while many loads are on their way.
// The lesson's threads have 16 bytes each on the way, in four loads; these have 64, in as many.
// A thread loads a square of WIDTH x WIDTH floats as WIDTH vectors and transposes it in registers.
// Shared memory then only has to move whole squares, so its accesses are vectors too.
//
// Launch one block for each TILE x TILE square of source. A vector must start at a multiple of its
// own size, so WIDTH (1, 2 or 4) must divide both `rows` and `columns`. TILE and GROUP_SIZE are
// powers of two, and a tile has at least one square for each thread.
#ifndef TILE
#define TILE 64
#endif
#ifndef WIDTH
#define WIDTH 4
#endif
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif

// Squares along one side of a tile, and for each thread.
constexpr unsigned kSide = TILE / WIDTH;
constexpr unsigned kSquares = kSide * kSide / GROUP_SIZE;

// Like float4, this moves in one instruction because of its alignment.
struct alignas(WIDTH * sizeof(float)) Vector {
  float part[WIDTH];
};

__global__ void __launch_bounds__(GROUP_SIZE)
    transpose_gpu(const Vector* __restrict__ source, Vector* __restrict__ target, unsigned rows,
                  unsigned columns) {
  // Row i of the square that will be written at (x, y) is in tile[i][y][x ^ y]. The exclusive or
  // shuffles each row of the tile differently, so a column meets every bank. It does the work of
  // the lesson's padding, and takes no space.
  __shared__ Vector tile[WIDTH][kSide][kSide];
  const unsigned top = blockIdx.y * TILE;
  const unsigned left = blockIdx.x * TILE;
  const unsigned x = threadIdx.x % kSide;
  const unsigned first_y = threadIdx.x / kSide;

  // Every load is started before any is waited for.
  Vector squares[kSquares][WIDTH] = {};
#pragma unroll
  for (unsigned s = 0; s < kSquares; ++s) {
    const unsigned row = top + (first_y + s * GROUP_SIZE / kSide) * WIDTH;
    const unsigned column = left + x * WIDTH;
    if (row < rows && column < columns) {
#pragma unroll
      for (unsigned i = 0; i < WIDTH; ++i) {
        squares[s][i] = source[((row + i) * columns + column) / WIDTH];
      }
    }
  }

#pragma unroll
  for (unsigned s = 0; s < kSquares; ++s) {
    const unsigned y = first_y + s * GROUP_SIZE / kSide;
#pragma unroll
    for (unsigned i = 0; i < WIDTH; ++i) {
      Vector turned;
#pragma unroll
      for (unsigned j = 0; j < WIDTH; ++j) turned.part[j] = squares[s][j].part[i];
      tile[i][x][y ^ x] = turned;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned s = 0; s < kSquares; ++s) {
    const unsigned y = first_y + s * GROUP_SIZE / kSide;
    const unsigned row = top + x * WIDTH;
    const unsigned column = left + y * WIDTH;
    if (row < rows && column < columns) {
#pragma unroll
      for (unsigned i = 0; i < WIDTH; ++i) {
        target[((column + i) * rows + row) / WIDTH] = tile[i][y][x ^ y];
      }
    }
  }
}
