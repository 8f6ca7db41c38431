// Chooses the next direction: p = r + beta p.
// old_rr and new_rr hold one number each: r . r before and after the last advance.
__global__ void turn(const float* r, const float* old_rr, const float* new_rr, float* p,
                     unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: beta is new_rr[0] / old_rr[0], or 0 unless old_rr[0] is positive.

  // TODO: if element i exists, replace p[i] by r[i] + beta * p[i].
}
