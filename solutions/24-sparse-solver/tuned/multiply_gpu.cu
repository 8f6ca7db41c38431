// The first half of an iteration, shaped for a GPU: p = r + beta p, then q = A p, and the first
// pass of p . q.
//
// The lesson finishes each dot product in launches of its own, which leave most of a GPU idle. Here
// there are only enough blocks to fill it, and each takes many rows. So few totals are left that
// every block can add them all up for itself, and all get the same sum.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a multiple of 16.

constexpr unsigned COLUMNS = 16;

// Gives every thread the sum of all their values. A tree would take nine barriers. This takes two:
// a few threads each add up a column, and then all add up the columns' sums.
__device__ float group_sum(float value) {
  __shared__ float terms[GROUP_SIZE];
  __shared__ float sums[COLUMNS];
  const unsigned t = threadIdx.x;
  terms[t] = value;
  __syncthreads();
  if (t < COLUMNS) {
    float column = 0.0f;
    for (unsigned k = 0; k < GROUP_SIZE; k += COLUMNS) column += terms[k + t];
    sums[t] = column;
  }
  __syncthreads();
  float total = 0.0f;
  for (unsigned k = 0; k < COLUMNS; ++k) total += sums[k];
  return total;
}

__global__ void multiply_gpu(const unsigned* __restrict__ row_offsets,
                             const unsigned* __restrict__ columns, const float* __restrict__ values,
                             const float* __restrict__ r, const float* __restrict__ old_p,
                             const float* __restrict__ rr_totals, float* __restrict__ rr,
                             float* __restrict__ p, float* __restrict__ q,
                             float* __restrict__ pq_totals, unsigned n, unsigned iteration) {
  const unsigned t = threadIdx.x;

  float part = 0.0f;
  for (unsigned k = t; k < gridDim.x; k += GROUP_SIZE) part += rr_totals[k];
  const float new_rr = group_sum(part);
  const float old_rr = rr[iteration - 1];
  const float beta = old_rr > 0.0f ? new_rr / old_rr : 0.0f;
  if (blockIdx.x == 0 && t == 0) rr[iteration] = new_rr;

  float products = 0.0f;
  for (unsigned row = blockIdx.x * blockDim.x + threadIdx.x; row < n;
       row += gridDim.x * blockDim.x) {
    // Another block may not have stored its part of p yet, so work out each element that is needed.
    float total = 0.0f;
    const unsigned end = row_offsets[row + 1];
    for (unsigned k = row_offsets[row]; k < end; ++k) {
      const unsigned column = columns[k];
      total += values[k] * (r[column] + beta * old_p[column]);
    }
    const float direction = r[row] + beta * old_p[row];
    p[row] = direction;
    q[row] = total;
    products += direction * total;
  }

  const float sum = group_sum(products);
  if (t == 0) pq_totals[blockIdx.x] = sum;
}
