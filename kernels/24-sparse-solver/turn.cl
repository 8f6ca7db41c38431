// Chooses the next direction: p = r + beta p.
// old_rr and new_rr hold one number each: r . r before and after the last advance.
__kernel void turn(__global const float* r, __global const float* old_rr,
                   __global const float* new_rr, __global float* p, uint n) {
  const uint i = get_global_id(0);
  // TODO: beta is new_rr[0] / old_rr[0], or 0 unless old_rr[0] is positive.

  // TODO: if element i exists, replace p[i] by r[i] + beta * p[i].
}
