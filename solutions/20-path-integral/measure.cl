// Each work-group measures one chain's path. It adds the path's mean of x * x to sums[chain],
// and counts each x in a histogram that all the chains share.
// The host defines GROUP_SIZE (a power of two), BINS, BINS_PER_UNIT, and REAL as float or double.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

__kernel void measure(__global const REAL* paths, __global REAL* sums, __global uint* bins,
                      uint sites) {
  __local REAL partial[GROUP_SIZE];
  const uint chain = get_group_id(0);
  const uint t = get_local_id(0);

  REAL sum = 0;
  for (uint site = t; site < sites; site += GROUP_SIZE) {
    const REAL x = paths[chain * sites + site];
    sum += x * x;
    const int bin = (int)floor(x * BINS_PER_UNIT) + BINS / 2;
    if (bin >= 0 && bin < BINS) atomic_add(&bins[bin], 1u);
  }
  partial[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  // No other work-group has this chain, so a plain addition is safe.
  if (t == 0) sums[chain] += partial[0] / sites;
}
