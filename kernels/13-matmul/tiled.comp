#version 450
// c = a b, with one workgroup for each tile of c and one invocation for each element.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
// The host defines TILE from launch.toml: a workgroup is TILE x TILE invocations.

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint depth; };

shared float a_tile[TILE][TILE];
shared float b_tile[TILE][TILE];

void main() {
  const uint tx = gl_LocalInvocationID.x;
  const uint ty = gl_LocalInvocationID.y;
  const uint column = gl_WorkGroupID.x * TILE + tx;
  const uint row = gl_WorkGroupID.y * TILE + ty;

  float sum = 0.0;
  for (uint start = 0; start < depth; start += TILE) {
    // TODO: load one element of a_tile, from row `row` of a, and one of b_tile, from column
    //       `column` of b. Both tiles begin at k = start. Store zero for what lies outside.
    // TODO: add this round's TILE products to sum.
    // TODO: put in the barriers that the round needs.
  }
  // TODO: store sum, if c has an element at (row, column).
}
