// Each work-group adds up its part of x, and stores the result in totals[group].
// The host then runs this kernel on the totals, until one is left.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void sum(__global const float* x, __global float* totals, uint n) {
  // One array for each work-group, which all its work-items see.
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // A spare work-item may not leave, since the barriers wait for it. It brings a zero instead.
  partial[t] = i < n ? x[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each round adds the upper half of what is left to the lower half.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    // The next round reads what other work-items wrote in this one.
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (t == 0) totals[group] = partial[0];
}
