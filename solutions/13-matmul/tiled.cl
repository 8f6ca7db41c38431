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
    const uint a_k = start + tx;
    const uint b_k = start + ty;
    // Zeros add nothing to a sum, so tiles that hang over an edge need no other care.
    a_tile[ty][tx] = row < rows && a_k < depth ? a[row * depth + a_k] : 0.0f;
    b_tile[ty][tx] = b_k < depth && column < columns ? b[b_k * columns + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles are full.

    for (uint k = 0; k < TILE; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles may be overwritten.
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
