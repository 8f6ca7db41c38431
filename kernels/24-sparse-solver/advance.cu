// Moves x along p and updates the residual r, and makes the first pass of the new r . r.
// rr and pq hold one number each, which earlier launches left on the device.
// The host defines GROUP_SIZE, the block size, as a power of two.
__global__ void advance(const float* p, const float* q, const float* rr, const float* pq, float* x,
                        float* r, float* totals, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;
  const unsigned group = blockIdx.x;

  // TODO: alpha is rr[0] / pq[0], or 0 unless pq[0] is positive.

  // TODO: if element i exists, add alpha * p[i] to x[i], and take alpha * q[i] from r[i].

  // TODO: add up the squares of the new r over the block, and store that in totals[group].
}
