// Chooses the next direction: p = r + beta p.
// old_rr and new_rr hold one number each: r . r before and after the last advance.
__kernel void turn(__global const float* r, __global const float* old_rr,
                   __global const float* new_rr, __global float* p, uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  const float beta = old_rr[0] > 0.0f ? new_rr[0] / old_rr[0] : 0.0f;
  p[i] = r[i] + beta * p[i];
}
