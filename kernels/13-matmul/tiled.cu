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
    // TODO: load one element of a_tile, from row `row` of a, and one of b_tile, from column
    //       `column` of b. Both tiles begin at k = start. Store zero for what lies outside.
    // TODO: add this round's TILE products to sum.
    // TODO: put in the barriers that the round needs.
  }
  // TODO: store sum, if c has an element at (row, column).
}
