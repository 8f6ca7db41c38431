// A scan in one pass, which reads and writes each element once where the lesson does so twice.
//
// A block keeps its tile in registers, and posts the tile's total at once. Then it looks back over
// what earlier tiles have posted, adding up their totals until it meets one that has gone further
// and posted the sum of everything up to its own end. It posts that sum for its own tile too, so
// nobody has to look far. This is Merrill and Garland's "decoupled look-back".
//
// The host sets `ticket` and `posts` to zero, and launches a block for each tile.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 32  // Elements for each thread: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Elements in one load: 2 or 4.
#endif

constexpr unsigned kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr unsigned kWarps = GROUP_SIZE / kWarpSize;
constexpr unsigned kTile = GROUP_SIZE * ITEMS;
// A warp takes neighbouring rows of the tile, and a row is one vector for each lane.
constexpr unsigned kRows = ITEMS / WIDTH;
constexpr unsigned kRowLength = kWarpSize * WIDTH;

// Its alignment lets one instruction move it, like a uint4.
struct alignas(4 * WIDTH) Vector {
  unsigned at[WIDTH];
};

// A sum in the low half, and what it is the sum of in the high half. One atomic moves both, so no
// fence is needed to keep them in step.
using Post = unsigned long long;
constexpr Post kOwnTile = Post{1} << 32;
constexpr Post kAllSoFar = Post{2} << 32;

// Newer toolkits have an atomic that only loads, so that readers need not take turns.
__device__ Post peek(Post* post) {
#if __CUDACC_VER_MAJOR__ >= 13
  return __nv_atomic_load_n(post, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
#else
  return atomicOr(post, Post{0});
#endif
}

// The vector that starts at values[i], with zeros from values[left] on.
__device__ Vector load_guarded(const unsigned* values, unsigned i, unsigned left) {
  if (i + WIDTH <= left) return *reinterpret_cast<const Vector*>(values + i);
  Vector vector;
#pragma unroll
  for (unsigned k = 0; k < WIDTH; ++k) vector.at[k] = i + k < left ? values[i + k] : 0;
  return vector;
}

// The lesson's doubling, in the registers of one warp. It is inclusive.
__device__ unsigned warp_scan(unsigned value, unsigned lane) {
#pragma unroll
  for (unsigned reach = 1; reach < kWarpSize; reach *= 2) {
    const unsigned earlier = __shfl_up_sync(kAllLanes, value, reach);
    if (lane >= reach) value += earlier;
  }
  return value;
}

__device__ unsigned of_last_lane(unsigned value) {
  return __shfl_sync(kAllLanes, value, kWarpSize - 1);
}

// The sum of all the tiles before `tile`. One warp looks at 32 of them at a time, nearest first.
__device__ unsigned look_back(Post* posts, unsigned tile, unsigned lane) {
  unsigned sum = 0;
  unsigned finished_lanes = 0;
  for (unsigned back = lane + 1; finished_lanes == 0; back += kWarpSize) {
    // Before the first tile, everything so far adds up to 0.
    Post post = back <= tile ? 0 : kAllSoFar;
    while (post == 0) post = peek(&posts[tile - back]);
    finished_lanes = __ballot_sync(kAllLanes, post >= kAllSoFar);
    // Tiles beyond the nearest finished one are in its sum already.
    if ((finished_lanes & ((1u << lane) - 1)) == 0) sum += static_cast<unsigned>(post);
  }
  return of_last_lane(warp_scan(sum, lane));
}

__global__ void __launch_bounds__(GROUP_SIZE)
    scan_gpu(const unsigned* __restrict__ values, unsigned* __restrict__ sums,
             unsigned long long* ticket, Post* posts, unsigned n) {
  __shared__ unsigned drawn;
  __shared__ unsigned warp_totals[kWarps];
  __shared__ unsigned warp_starts[kWarps];
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;

  // Blocks may start in any order, so waiting for blockIdx.x - 1 could be waiting for ever. But
  // whoever drew an earlier ticket has started, and NVIDIA's GPUs keep a started block running.
  if (threadIdx.x == 0) drawn = static_cast<unsigned>(atomicAdd(ticket, 1ull));
  __syncthreads();
  const unsigned tile = drawn;
  const unsigned left = n - tile * kTile;
  const unsigned first = warp * kRows * kRowLength + lane * WIDTH;
  values += tile * kTile;
  sums += tile * kTile;

  // Only the last tile can be short. The others load with no branch between, so the waits overlap.
  Vector own[kRows];
  if (kTile <= left) {
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      own[row] = *reinterpret_cast<const Vector*>(values + first + row * kRowLength);
    }
  } else {
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      own[row] = load_guarded(values, first + row * kRowLength, left);
    }
  }

  // Later tiles are waiting for the total, so it comes before the scan itself.
  unsigned own_total = 0;
#pragma unroll
  for (unsigned k = 0; k < ITEMS; ++k) own_total += own[k / WIDTH].at[k % WIDTH];
  own_total = warp_scan(own_total, lane);
  if (lane == kWarpSize - 1) warp_totals[warp] = own_total;
  __syncthreads();

  if (warp == 0) {
    const unsigned warp_total = lane < kWarps ? warp_totals[lane] : 0;
    const unsigned warp_end = warp_scan(warp_total, lane);
    const unsigned total = of_last_lane(warp_end);
    if (lane == 0) atomicExch(&posts[tile], kOwnTile | total);
    const unsigned before = look_back(posts, tile, lane);
    if (lane == 0) atomicExch(&posts[tile], kAllSoFar | (before + total));
    if (lane < kWarps) warp_starts[lane] = before + warp_end - warp_total;
  }
  __syncthreads();

  // A warp scans each row where it lies, so loads and stores coalesce with no trip through shared
  // memory.
  unsigned row_start = warp_starts[warp];
#pragma unroll
  for (unsigned row = 0; row < kRows; ++row) {
    unsigned vector_total = 0;
#pragma unroll
    for (unsigned k = 0; k < WIDTH; ++k) vector_total += own[row].at[k];
    unsigned sum = row_start + warp_scan(vector_total, lane);
    row_start = of_last_lane(sum);

    // `sum` includes the whole vector, so take its elements away again, from the last.
    Vector result;
#pragma unroll
    for (int k = WIDTH - 1; k >= 0; --k) result.at[k] = sum -= own[row].at[k];

    const unsigned i = first + row * kRowLength;
    if (i + WIDTH <= left) {
      *reinterpret_cast<Vector*>(sums + i) = result;
    } else {
#pragma unroll
      for (unsigned k = 0; k < WIDTH; ++k) {
        if (i + k < left) sums[i + k] = result.at[k];
      }
    }
  }
}
