// The first launch of the sort that sweep_gpu.cu describes. How many keys have each digit does not
// depend on their order, so one reading of the keys gives the totals for all four passes.
//
// The host sets `totals`, a row of 256 for each pass, to zero, and may launch any number of blocks.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif

constexpr unsigned kRadix = 256;
constexpr unsigned kPasses = 4;
// Copies of each bin keep a warp's atomics apart, as in lesson 8's tuned histogram.
constexpr unsigned kCopies = 8;
constexpr unsigned kBanks = 32;
// The 16-byte loads that each thread has on their way at once.
constexpr unsigned kRows = 4;
constexpr unsigned kTile = GROUP_SIZE * kRows * 4;

__device__ void count(unsigned* column, unsigned key) {
#pragma unroll
  for (unsigned pass = 0; pass < kPasses; ++pass) {
    atomicAdd(&column[(pass * kRadix + (key >> 8 * pass) % kRadix) * kCopies], 1u);
  }
}

__global__ void __launch_bounds__(GROUP_SIZE)
    totals_gpu(const unsigned* __restrict__ keys, unsigned* __restrict__ totals, unsigned n) {
  __shared__ unsigned counts[kPasses * kRadix * kCopies];
  const unsigned t = threadIdx.x;
  unsigned* column = counts + t % kCopies;

  for (unsigned i = t; i < kPasses * kRadix * kCopies; i += GROUP_SIZE) counts[i] = 0;
  __syncthreads();

  const uint4* vectors = reinterpret_cast<const uint4*>(keys);
  for (unsigned tile = blockIdx.x; tile < n / kTile; tile += gridDim.x) {
    uint4 loaded[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      loaded[row] = vectors[(tile * kRows + row) * GROUP_SIZE + t];
    }
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      count(column, loaded[row].x);
      count(column, loaded[row].y);
      count(column, loaded[row].z);
      count(column, loaded[row].w);
    }
  }

  // All the blocks share what is left after the last whole tile.
  const unsigned* rest = keys + n / kTile * kTile;
  for (unsigned i = blockIdx.x * GROUP_SIZE + t; i < n % kTile; i += gridDim.x * GROUP_SIZE) {
    count(column, rest[i]);
  }
  __syncthreads();

  // Threads start at different copies, and so in different banks.
  for (unsigned bin = t; bin < kPasses * kRadix; bin += GROUP_SIZE) {
    const unsigned start = bin * kCopies / kBanks;
    unsigned total = 0;
    for (unsigned c = 0; c < kCopies; ++c) total += counts[bin * kCopies + (start + c) % kCopies];
    atomicAdd(&totals[bin], total);
  }
}
