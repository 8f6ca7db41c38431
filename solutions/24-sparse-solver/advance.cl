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

  // Every work-item works out the same alpha. Once the system is solved, it would be 0 / 0.
  const float alpha = pq[0] > 0.0f ? rr[0] / pq[0] : 0.0f;

  float term = 0.0f;
  if (i < n) {
    x[i] += alpha * p[i];
    const float residual = r[i] - alpha * q[i];
    r[i] = residual;
    term = residual * residual;
  }

  partial[t] = term;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) totals[group] = partial[0];
}
