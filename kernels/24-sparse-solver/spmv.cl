// y = A x, for a sparse matrix A of n rows in CSR form. Each work-item takes one row.
__kernel void spmv(__global const uint* row_offsets, __global const uint* columns,
                   __global const float* values, __global const float* x, __global float* y,
                   uint n) {
  const uint row = get_global_id(0);
  // TODO: if this row exists, go through its entries. Add up each one's value times the element of
  // x in its column, and store the total in y[row].
}
