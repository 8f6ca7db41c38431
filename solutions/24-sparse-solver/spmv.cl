// y = A x, for a sparse matrix A of n rows in CSR form. Each work-item takes one row.
__kernel void spmv(__global const uint* row_offsets, __global const uint* columns,
                   __global const float* values, __global const float* x, __global float* y,
                   uint n) {
  const uint row = get_global_id(0);
  if (row >= n) return;

  // An empty row ends where it starts, and so gives 0.
  float total = 0.0f;
  for (uint k = row_offsets[row]; k < row_offsets[row + 1]; ++k) {
    total += values[k] * x[columns[k]];
  }
  y[row] = total;
}
