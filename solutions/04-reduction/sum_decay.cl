// Each work-group adds up exp(-x) over its part of x, and stores the result in totals[group].
// The host then adds up the totals with sum.cl.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void sum_decay(__global const float* x, __global float* totals, uint n) {
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // The exp is inside the guard: exp(-0) would add 1 for each spare work-item.
  partial[t] = i < n ? exp(-x[i]) : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (t == 0) totals[group] = partial[0];
}
