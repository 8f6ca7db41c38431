#version 450
// q = A p, and on the way the first pass of the dot product of p and q.
// The host defines GROUP_SIZE, the workgroup size, as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer RowOffsets { uint row_offsets[]; };
layout(std430, binding = 1) readonly buffer Columns { uint columns[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };
layout(std430, binding = 3) readonly buffer P { float p[]; };
layout(std430, binding = 4) buffer Q { float q[]; };
layout(std430, binding = 5) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

void main() {
  const uint row = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;
  const uint group = gl_WorkGroupID.x;

  // TODO: if this row exists, work out q[row] as in spmv.

  // TODO: add up p[row] * q[row] over the workgroup, as a tree, and store that in totals[group].
}
