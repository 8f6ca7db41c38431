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
    const uint a_k = start + tx;
    const uint b_k = start + ty;
    // Zeros add nothing to a sum, so tiles that hang over an edge need no other care.
    a_tile[ty][tx] = row < rows && a_k < depth ? a[row * depth + a_k] : 0.0;
    b_tile[ty][tx] = b_k < depth && column < columns ? b[b_k * columns + column] : 0.0;
    barrier();  // The tiles are full.

    for (uint k = 0; k < TILE; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    barrier();  // The tiles may be overwritten.
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
