// Each block measures one chain's path. It adds the path's mean of x * x to sums[chain],
// and counts each x in a histogram that all the chains share.
// The host defines GROUP_SIZE (a power of two), BINS, BINS_PER_UNIT, and REAL as float or double.

__global__ void measure(const REAL* paths, REAL* sums, unsigned* bins, unsigned sites) {
  __shared__ REAL partial[GROUP_SIZE];
  const unsigned chain = blockIdx.x;
  const unsigned t = threadIdx.x;

  REAL sum = 0;
  for (unsigned site = t; site < sites; site += GROUP_SIZE) {
    const REAL x = paths[chain * sites + site];
    sum += x * x;
    const int bin = (int)floor(x * BINS_PER_UNIT) + BINS / 2;
    if (bin >= 0 && bin < BINS) atomicAdd(&bins[bin], 1u);
  }
  partial[t] = sum;
  __syncthreads();

  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }

  // No other block has this chain, so a plain addition is safe.
  if (t == 0) sums[chain] += partial[0] / sites;
}
