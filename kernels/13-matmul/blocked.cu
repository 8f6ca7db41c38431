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
    // TODO: load one element of each of a_tiles and of each of b_tiles, as in step 2.
    // TODO: for each k, copy TILES_DOWN values of a and TILES_ACROSS values of b from the tiles
    //       into variables, and add the product of every pair to sums.
    // TODO: put in the barriers that the round needs.
  }

  // TODO: store each of sums for which c has an element.
}
