// A histogram shaped for a GPU. The lesson's kernel asks for 4 bytes and waits for them, and merges
// its bins after only 4,096 values. Here a few hundred blocks stay for the whole array, each thread
// has 64 bytes on their way at once, and the bins are laid out so that atomics seldom queue.
//
// The host sets `bins` to zero, and may launch any number of blocks.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif
#ifndef ITEMS
#define ITEMS 16  // Values that a thread loads at a time: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Values in one load: 2 or 4.
#endif
#ifndef COPIES
#define COPIES 16  // Of each bin: a power of two, up to 32.
#endif

constexpr unsigned kBins = 256;
constexpr unsigned kBanks = 32;
constexpr unsigned kTile = GROUP_SIZE * ITEMS;
constexpr unsigned kRows = ITEMS / WIDTH;

// Its alignment lets one instruction move it, like a uint4.
struct alignas(4 * WIDTH) Vector {
  unsigned at[WIDTH];
};

__global__ void __launch_bounds__(GROUP_SIZE)
    histogram_gpu(const unsigned* __restrict__ values, unsigned* __restrict__ bins, unsigned n) {
  // The copies of a bin lie side by side, and each thread keeps to one column. A column has its
  // banks to itself, so with 16 copies a warp's atomic takes two turns at most, whatever the data.
  __shared__ unsigned counts[kBins * COPIES];
  const unsigned t = threadIdx.x;
  const unsigned column = t % COPIES;

  for (unsigned i = t; i < kBins * COPIES; i += GROUP_SIZE) counts[i] = 0;
  __syncthreads();

  // Whole tiles need no guard. All the loads come first, so that their waits overlap.
  const Vector* vectors = reinterpret_cast<const Vector*>(values);
  for (unsigned tile = blockIdx.x; tile < n / kTile; tile += gridDim.x) {
    Vector loaded[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      loaded[row] = vectors[(tile * kRows + row) * GROUP_SIZE + t];
    }
#pragma unroll
    for (unsigned k = 0; k < ITEMS; ++k) {
      atomicAdd(&counts[loaded[k / WIDTH].at[k % WIDTH] * COPIES + column], 1u);
    }
  }

  // All the blocks share what is left after the last whole tile.
  const unsigned* rest = values + n / kTile * kTile;
  for (unsigned i = blockIdx.x * GROUP_SIZE + t; i < n % kTile; i += gridDim.x * GROUP_SIZE) {
    atomicAdd(&counts[rest[i] * COPIES + column], 1u);
  }
  __syncthreads();

  // If every thread began with column 0 they would crowd into a few banks, so they start apart.
  for (unsigned bin = t; bin < kBins; bin += GROUP_SIZE) {
    const unsigned start = bin * COPIES / kBanks;
    unsigned total = 0;
    for (unsigned c = 0; c < COPIES; ++c) total += counts[bin * COPIES + (start + c) % COPIES];
    atomicAdd(&bins[bin], total);
  }
}
