#version 450
// c = a b. A workgroup computes TILES_DOWN x TILES_ACROSS tiles of c, and each of its TILE x TILE
// invocations has one element of every tile. The host defines all three from launch.toml.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint depth; };

shared float a_tiles[TILES_DOWN][TILE][TILE];
shared float b_tiles[TILES_ACROSS][TILE][TILE];

void main() {
  const uint tx = gl_LocalInvocationID.x;
  const uint ty = gl_LocalInvocationID.y;
  const uint first_column = gl_WorkGroupID.x * TILES_ACROSS * TILE + tx;
  const uint first_row = gl_WorkGroupID.y * TILES_DOWN * TILE + ty;

  // sums[i][j] is the element of c in row first_row + i * TILE and column first_column + j * TILE.
  float sums[TILES_DOWN][TILES_ACROSS];
  for (uint i = 0; i < TILES_DOWN; ++i) {
    for (uint j = 0; j < TILES_ACROSS; ++j) sums[i][j] = 0.0;
  }

  for (uint start = 0; start < depth; start += TILE) {
    // TODO: load one element of each of a_tiles and of each of b_tiles, as in step 2.
    // TODO: for each k, copy TILES_DOWN values of a and TILES_ACROSS values of b from the tiles
    //       into variables, and add the product of every pair to sums.
    // TODO: put in the barriers that the round needs.
  }

  // TODO: store each of sums for which c has an element.
}
