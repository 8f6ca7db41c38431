// q = A p, and on the way the first pass of the dot product of p and q.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void spmv_dot(__global const uint* row_offsets, __global const uint* columns,
                       __global const float* values, __global const float* p, __global float* q,
                       __global float* totals, uint n) {
  __local float partial[GROUP_SIZE];
  const uint row = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // TODO: if this row exists, work out q[row] as in spmv.

  // TODO: add up p[row] * q[row] over the work-group, as a tree, and store that in totals[group].
}
