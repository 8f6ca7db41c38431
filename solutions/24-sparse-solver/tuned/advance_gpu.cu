// The second half of an iteration, shaped for a GPU. Every block finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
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

__global__ void advance_gpu(const float* __restrict__ p, const float* __restrict__ q,
                            const float* __restrict__ rr, const float* __restrict__ pq_totals,
                            float* __restrict__ x, float* __restrict__ r,
                            float* __restrict__ rr_totals, unsigned n, unsigned iteration) {
  const unsigned t = threadIdx.x;

  float part = 0.0f;
  for (unsigned k = t; k < gridDim.x; k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part);
  const float alpha = pq > 0.0f ? rr[iteration] / pq : 0.0f;

  float products = 0.0f;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    products += residual * residual;
  }

  const float sum = group_sum(products);
  if (t == 0) rr_totals[blockIdx.x] = sum;
}
