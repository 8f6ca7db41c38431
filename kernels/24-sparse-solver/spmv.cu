// y = A x, for a sparse matrix A of n rows in CSR form. Each thread takes one row.
__global__ void spmv(const unsigned* row_offsets, const unsigned* columns, const float* values,
                     const float* x, float* y, unsigned n) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if this row exists, go through its entries. Add up each one's value times the element of
  // x in its column, and store the total in y[row].
}
