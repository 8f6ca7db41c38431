// Transposes a rows x columns matrix, one TILE x TILE square for each block,
// with no bank conflicts.
// A block has TILE x GROUP_HEIGHT threads. The host defines both numbers.
__global__ void padded(const float* source, float* target, unsigned rows, unsigned columns) {
  // TODO: change the tile's shape, so that the elements of a column lie in different banks.
  __shared__ float tile[TILE][TILE];
  const unsigned x = threadIdx.x;
  const unsigned first_y = threadIdx.y;
  // Where this block's square starts in source.
  const unsigned top = blockIdx.y * TILE;
  const unsigned left = blockIdx.x * TILE;

  // TODO: bring over the rest from tiled.cu, once that passes.
}
