// Each block measures one chain's path. It adds the path's mean of x * x to sums[chain],
// and counts each x in a histogram that all the chains share.
// The host defines GROUP_SIZE (a power of two), BINS, BINS_PER_UNIT, and REAL as float or double.

__global__ void measure(const REAL* paths, REAL* sums, unsigned* bins, unsigned sites) {
  __shared__ REAL partial[GROUP_SIZE];
  const unsigned chain = blockIdx.x;
  const unsigned t = threadIdx.x;

  // TODO: go through sites t, t + GROUP_SIZE and so on. Add up x * x, and count each x in bin
  //       floor(x * BINS_PER_UNIT) + BINS / 2, if there is such a bin.
  // TODO: add up the threads' sums as a tree, and add the mean to sums[chain].
}
