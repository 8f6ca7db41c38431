// c = a b. A work-group computes TILES_DOWN x TILES_ACROSS tiles of c, and each of its TILE x TILE
// work-items has one element of every tile. The host defines all three from launch.toml.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
__kernel void blocked(__global const float* a, __global const float* b, __global float* c,
                      uint rows, uint columns, uint depth) {
  __local float a_tiles[TILES_DOWN][TILE][TILE];
  __local float b_tiles[TILES_ACROSS][TILE][TILE];

  const uint tx = get_local_id(0);
  const uint ty = get_local_id(1);
  const uint first_column = get_group_id(0) * TILES_ACROSS * TILE + tx;
  const uint first_row = get_group_id(1) * TILES_DOWN * TILE + ty;

  // sums[i][j] is the element of c in row first_row + i * TILE and column first_column + j * TILE.
  float sums[TILES_DOWN][TILES_ACROSS];
  for (uint i = 0; i < TILES_DOWN; ++i) {
    for (uint j = 0; j < TILES_ACROSS; ++j) sums[i][j] = 0.0f;
  }

  for (uint start = 0; start < depth; start += TILE) {
    // TODO: load one element of each of a_tiles and of each of b_tiles, as in step 2.
    // TODO: for each k, copy TILES_DOWN values of a and TILES_ACROSS values of b from the tiles
    //       into variables, and add the product of every pair to sums.
    // TODO: put in the barriers that the round needs.
  }

  // TODO: store each of sums for which c has an element.
}
