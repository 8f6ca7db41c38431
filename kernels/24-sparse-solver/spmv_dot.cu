// q = A p, and on the way the first pass of the dot product of p and q.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void spmv_dot(const unsigned* row_offsets, const unsigned* columns, const float* values,
                         const float* p, float* q, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // TODO: if this row exists, work out q[row] as in spmv.

  // TODO: add up p[row] * q[row] over the block, as a tree, and store that in totals[group].
}
