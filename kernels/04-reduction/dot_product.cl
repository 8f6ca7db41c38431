// Each work-group adds up x * y over its part of x and y, and stores the result in totals[group].
// The host then adds up the totals with sum.cl.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void dot_product(__global const float* x, __global const float* y, __global float* totals,
                          uint n) {
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // TODO: put x[i] * y[i] in partial[t]. What should a spare work-item put there?

  // TODO: add up partial and store the total, as in sum.cl.
}
