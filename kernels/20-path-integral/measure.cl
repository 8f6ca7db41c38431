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

  // TODO: go through sites t, t + GROUP_SIZE and so on. Add up x * x, and count each x in bin
  //       floor(x * BINS_PER_UNIT) + BINS / 2, if there is such a bin.
  // TODO: add up the work-items' sums as a tree, and add the mean to sums[chain].
}
