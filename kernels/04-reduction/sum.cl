// Each work-group adds up its part of x, and stores the result in totals[group].
// The host then runs this kernel on the totals, until one is left.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void sum(__global const float* x, __global float* totals, uint n) {
  // One array for each work-group, which all its work-items see.
  __local float partial[GROUP_SIZE];
  const uint i = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // TODO: put x[i] in partial[t], or 0 if there is no element i. Then wait at a barrier.

  // TODO: for stride = GROUP_SIZE / 2, then half of that, and so on down to 1: if t is below
  // stride, add partial[t + stride] to partial[t]. All work-items then wait at a barrier.

  // TODO: let the first work-item of the work-group store partial[0] in totals[group].
}
