// y = A x, for a sparse matrix A of n rows in CSR form. Each thread takes one row.
__global__ void spmv(const unsigned* row_offsets, const unsigned* columns, const float* values,
                     const float* x, float* y, unsigned n) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;

  // An empty row ends where it starts, and so gives 0.
  float total = 0.0f;
  for (unsigned k = row_offsets[row]; k < row_offsets[row + 1]; ++k) {
    total += values[k] * x[columns[k]];
  }
  y[row] = total;
}
