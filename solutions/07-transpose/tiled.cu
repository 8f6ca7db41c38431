// Transposes a rows x columns matrix, one TILE x TILE square for each block.
// A block has TILE x GROUP_HEIGHT threads. The host defines both numbers.
__global__ void tiled(const float* source, float* target, unsigned rows, unsigned columns) {
  __shared__ float tile[TILE][TILE];
  const unsigned x = threadIdx.x;
  const unsigned first_y = threadIdx.y;
  // Where this block's square starts in source.
  const unsigned top = blockIdx.y * TILE;
  const unsigned left = blockIdx.x * TILE;

  // Lanes run along a row of source.
  for (unsigned y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const unsigned row = top + y;
    const unsigned column = left + x;
    if (row < rows && column < columns) tile[y][x] = source[row * columns + column];
  }
  __syncthreads();

  // Lanes run down a column of the tile, which is along a row of target.
  for (unsigned y = first_y; y < TILE; y += GROUP_HEIGHT) {
    const unsigned row = top + x;
    const unsigned column = left + y;
    if (row < rows && column < columns) target[column * rows + row] = tile[x][y];
  }
}
