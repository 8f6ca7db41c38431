// Moves x along p and updates the residual r, and makes the first pass of the new r . r.
// rr and pq hold one number each, which earlier launches left on the device.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void advance(__global const float* p, __global const float* q, __global const float* rr,
                      __global const float* pq, __global float* x, __global float* r,
                      __global float* totals, uint n) {
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // TODO: alpha is rr[0] / pq[0], or 0 unless pq[0] is positive.

  // TODO: if element i exists, add alpha * p[i] to x[i], and take alpha * q[i] from r[i].

  // TODO: add up the squares of the new r over the work-group, and store that in totals[group].
}
