// Chooses the next direction: p = r + beta p.
// old_rr and new_rr hold one number each: r . r before and after the last advance.
__global__ void turn(const float* r, const float* old_rr, const float* new_rr, float* p,
                     unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  const float beta = old_rr[0] > 0.0f ? new_rr[0] / old_rr[0] : 0.0f;
  p[i] = r[i] + beta * p[i];
}
