// q = A p, and on the way the first pass of the dot product of p and q.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void spmv_dot(const unsigned* row_offsets, const unsigned* columns, const float* values,
                         const float* p, float* q, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // A spare thread stays for the barriers, and brings a zero.
  float term = 0.0f;
  if (row < n) {
    float total = 0.0f;
    for (unsigned k = row_offsets[row]; k < row_offsets[row + 1]; ++k) {
      total += values[k] * p[columns[k]];
    }
    q[row] = total;
    term = p[row] * total;
  }

  partial[t] = term;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) totals[group] = partial[0];
}
