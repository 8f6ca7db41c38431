// c = a b, with one work-group for each tile of c and one work-item for each element.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
// The host defines TILE from launch.toml: a work-group is TILE x TILE work-items.
__kernel void tiled(__global const float* a, __global const float* b, __global float* c, uint rows,
                    uint columns, uint depth) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];

  const uint tx = get_local_id(0);
  const uint ty = get_local_id(1);
  const uint column = get_group_id(0) * TILE + tx;
  const uint row = get_group_id(1) * TILE + ty;

  float sum = 0.0f;
  for (uint start = 0; start < depth; start += TILE) {
    // TODO: load one element of a_tile, from row `row` of a, and one of b_tile, from column
    //       `column` of b. Both tiles begin at k = start. Store zero for what lies outside.
    // TODO: add this round's TILE products to sum.
    // TODO: put in the barriers that the round needs.
  }
  // TODO: store sum, if c has an element at (row, column).
}
