// The second half of an iteration, shaped for a GPU. Every block finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a power of two.

// Gives every thread the sum of all their values. Each call needs a `tree` of its own.
__device__ float group_sum(float value, float* tree) {
  const unsigned t = threadIdx.x;
  tree[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) tree[t] += tree[t + stride];
    __syncthreads();
  }
  return tree[0];
}

__global__ void advance_gpu(const float* __restrict__ p, const float* __restrict__ q,
                            const float* __restrict__ rr, const float* __restrict__ pq_totals,
                            float* __restrict__ x, float* __restrict__ r,
                            float* __restrict__ rr_totals, unsigned n, unsigned iteration) {
  __shared__ float trees[2][GROUP_SIZE];
  const unsigned t = threadIdx.x;

  float part = 0.0f;
  for (unsigned k = t; k < gridDim.x; k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part, trees[0]);
  const float alpha = pq > 0.0f ? rr[iteration] / pq : 0.0f;

  float terms = 0.0f;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    terms += residual * residual;
  }

  const float sum = group_sum(terms, trees[1]);
  if (t == 0) rr_totals[blockIdx.x] = sum;
}
