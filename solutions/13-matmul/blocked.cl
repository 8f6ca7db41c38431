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
    const uint a_k = start + tx;
    const uint b_k = start + ty;
    for (uint i = 0; i < TILES_DOWN; ++i) {
      const uint row = first_row + i * TILE;
      a_tiles[i][ty][tx] = row < rows && a_k < depth ? a[row * depth + a_k] : 0.0f;
    }
    for (uint j = 0; j < TILES_ACROSS; ++j) {
      const uint column = first_column + j * TILE;
      b_tiles[j][ty][tx] = b_k < depth && column < columns ? b[b_k * columns + column] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles are full.

    for (uint k = 0; k < TILE; ++k) {
      // Each value leaves local memory once, and serves a whole row or column of sums.
      float b_values[TILES_ACROSS];
      for (uint j = 0; j < TILES_ACROSS; ++j) b_values[j] = b_tiles[j][k][tx];
      for (uint i = 0; i < TILES_DOWN; ++i) {
        const float a_value = a_tiles[i][ty][k];
        for (uint j = 0; j < TILES_ACROSS; ++j) sums[i][j] += a_value * b_values[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles may be overwritten.
  }

  for (uint i = 0; i < TILES_DOWN; ++i) {
    for (uint j = 0; j < TILES_ACROSS; ++j) {
      const uint row = first_row + i * TILE;
      const uint column = first_column + j * TILE;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}
