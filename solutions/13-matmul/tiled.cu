// c = a b, with one block for each tile of c and one thread for each element.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
// The host defines TILE from launch.toml: a block is TILE x TILE threads.
__global__ void tiled(const float* a, const float* b, float* c, unsigned rows, unsigned columns,
                      unsigned depth) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];

  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned column = blockIdx.x * TILE + tx;
  const unsigned row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (unsigned start = 0; start < depth; start += TILE) {
    const unsigned a_k = start + tx;
    const unsigned b_k = start + ty;
    // Zeros add nothing to a sum, so tiles that hang over an edge need no other care.
    a_tile[ty][tx] = row < rows && a_k < depth ? a[row * depth + a_k] : 0.0f;
    b_tile[ty][tx] = b_k < depth && column < columns ? b[b_k * columns + column] : 0.0f;
    __syncthreads();  // The tiles are full.

    for (unsigned k = 0; k < TILE; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();  // The tiles may be overwritten.
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
