// c = a b. A block computes TILES_DOWN x TILES_ACROSS tiles of c, and each of its TILE x TILE
// threads has one element of every tile. The host defines all three from launch.toml.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
__global__ void blocked(const float* a, const float* b, float* c, unsigned rows, unsigned columns,
                        unsigned depth) {
  __shared__ float a_tiles[TILES_DOWN][TILE][TILE];
  __shared__ float b_tiles[TILES_ACROSS][TILE][TILE];

  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned first_column = blockIdx.x * TILES_ACROSS * TILE + tx;
  const unsigned first_row = blockIdx.y * TILES_DOWN * TILE + ty;

  // sums[i][j] is the element of c in row first_row + i * TILE and column first_column + j * TILE.
  float sums[TILES_DOWN][TILES_ACROSS];
  for (unsigned i = 0; i < TILES_DOWN; ++i) {
    for (unsigned j = 0; j < TILES_ACROSS; ++j) sums[i][j] = 0.0f;
  }

  for (unsigned start = 0; start < depth; start += TILE) {
    const unsigned a_k = start + tx;
    const unsigned b_k = start + ty;
    for (unsigned i = 0; i < TILES_DOWN; ++i) {
      const unsigned row = first_row + i * TILE;
      a_tiles[i][ty][tx] = row < rows && a_k < depth ? a[row * depth + a_k] : 0.0f;
    }
    for (unsigned j = 0; j < TILES_ACROSS; ++j) {
      const unsigned column = first_column + j * TILE;
      b_tiles[j][ty][tx] = b_k < depth && column < columns ? b[b_k * columns + column] : 0.0f;
    }
    __syncthreads();  // The tiles are full.

    for (unsigned k = 0; k < TILE; ++k) {
      // Each value leaves shared memory once, and serves a whole row or column of sums.
      float b_values[TILES_ACROSS];
      for (unsigned j = 0; j < TILES_ACROSS; ++j) b_values[j] = b_tiles[j][k][tx];
      for (unsigned i = 0; i < TILES_DOWN; ++i) {
        const float a_value = a_tiles[i][ty][k];
        for (unsigned j = 0; j < TILES_ACROSS; ++j) sums[i][j] += a_value * b_values[j];
      }
    }
    __syncthreads();  // The tiles may be overwritten.
  }

  for (unsigned i = 0; i < TILES_DOWN; ++i) {
    for (unsigned j = 0; j < TILES_ACROSS; ++j) {
      const unsigned row = first_row + i * TILE;
      const unsigned column = first_column + j * TILE;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}
