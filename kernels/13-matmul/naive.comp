#version 450
// c = a b, with one invocation for each element of c.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint depth; };

void main() {
  // x runs along a row, so that neighbours read neighbouring elements of b and write those of c.
  const uint column = gl_GlobalInvocationID.x;
  const uint row = gl_GlobalInvocationID.y;
  // TODO: if c has such an element, multiply that row of a by that column of b, and store the sum.
}
