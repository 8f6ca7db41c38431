#version 450
// y = A x, for a sparse matrix A of n rows in CSR form. Each invocation takes one row.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer RowOffsets { uint row_offsets[]; };
layout(std430, binding = 1) readonly buffer Columns { uint columns[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };
layout(std430, binding = 3) readonly buffer X { float x[]; };
layout(std430, binding = 4) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint row = gl_GlobalInvocationID.x;
  // TODO: if this row exists, go through its entries. Add up each one's value times the element of
  // x in its column, and store the total in y[row].
}
