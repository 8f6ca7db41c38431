// Moves x along p and updates the residual r, and makes the first pass of the new r . r.
// rr and pq hold one number each, which earlier launches left on the device.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void advance(const float* p, const float* q, const float* rr, const float* pq, float* x,
                        float* r, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // Every thread works out the same alpha. Once the system is solved, it would be 0 / 0.
  const float alpha = pq[0] > 0.0f ? rr[0] / pq[0] : 0.0f;

  float term = 0.0f;
  if (i < n) {
    x[i] += alpha * p[i];
    const float residual = r[i] - alpha * q[i];
    r[i] = residual;
    term = residual * residual;
  }

  partial[t] = term;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) totals[group] = partial[0];
}
