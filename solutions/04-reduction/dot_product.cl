// Each work-group adds up x * y over its part of x and y, and stores the result in totals[group].
// The host then adds up the totals with sum.cl.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void dot_product(__global const float* x, __global const float* y, __global float* totals,
                          uint n) {
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // Each product is made as it is needed, so no buffer ever holds them all.
  partial[t] = i < n ? x[i] * y[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (t == 0) totals[group] = partial[0];
}
