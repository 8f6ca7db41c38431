// Transposes a rows x columns matrix, one TILE x TILE square for each block.
// A block has TILE x GROUP_HEIGHT threads. The host defines both numbers.
__global__ void tiled(const float* source, float* target, unsigned rows, unsigned columns) {
  __shared__ float tile[TILE][TILE];
  const unsigned x = threadIdx.x;
  const unsigned first_y = threadIdx.y;
  // Where this block's square starts in source.
  const unsigned top = blockIdx.y * TILE;
  const unsigned left = blockIdx.x * TILE;

  for (unsigned y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: copy row y, column x of the square into the tile, if the matrix has that element.
  }

  // TODO: wait until the tile is full.

  for (unsigned y = first_y; y < TILE; y += GROUP_HEIGHT) {
    // TODO: store one element of the tile in target. Choose it so that threads with
    // neighbouring x store to neighbouring addresses.
  }
}
