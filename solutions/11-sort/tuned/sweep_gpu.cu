// One pass of a radix sort shaped for a GPU, after Adinets and Merrill's "Onesweep". It differs
// from the lesson's pass in three ways:
//
// - Digits have 8 bits, so there are four passes. A table for each thread would not fit, so each
//   warp has one, and its lanes find by voting which of them hold the same digit.
// - A block sorts its tile in shared memory before it writes, so that neighbouring threads write
//   keys of one digit to neighbouring places.
// - Count, scan and scatter are one launch. A block learns how many keys of each digit the earlier
//   tiles hold by looking back at what they post, as in lesson 10's tuned scan.
//
// `totals` is this pass's row from totals_gpu.cu. The host sets `ticket` and `posts`, a row of 256
// for each tile, to zero, and launches a block for each tile. There must be fewer than 2^30 keys.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32, and at least 256.
#endif
#ifndef ITEMS
#define ITEMS 32  // Keys for each thread.
#endif

constexpr unsigned kDigitBits = 8;
constexpr unsigned kRadix = 1 << kDigitBits;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr unsigned kWarps = GROUP_SIZE / kWarpSize;
constexpr unsigned kTile = GROUP_SIZE * ITEMS;

// A post is a number of keys, with what they are in its top two bits. One atomic moves both.
constexpr unsigned kOwnTile = 1u << 30;
constexpr unsigned kAllSoFar = 2u << 30;

// Newer toolkits have an atomic that only loads, so that readers need not take turns.
__device__ unsigned peek(unsigned* post) {
#if __CUDACC_VER_MAJOR__ >= 13
  return __nv_atomic_load_n(post, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
#else
  return atomicOr(post, 0u);
#endif
}

// How many keys with `digit` the tiles before `tile` hold.
__device__ unsigned look_back(unsigned* posts, unsigned tile, unsigned digit) {
  unsigned count = 0;
  while (tile-- != 0) {
    unsigned post = 0;
    while (post == 0) post = peek(&posts[tile * kRadix + digit]);
    count += post % kOwnTile;
    if (post >= kAllSoFar) break;
  }
  return count;
}

// An inclusive scan in the registers of one warp.
__device__ unsigned warp_scan(unsigned value, unsigned lane) {
#pragma unroll
  for (unsigned reach = 1; reach < kWarpSize; reach *= 2) {
    const unsigned earlier = __shfl_up_sync(kAllLanes, value, reach);
    if (lane >= reach) value += earlier;
  }
  return value;
}

// A bit for each lane whose key has the same digit. __match_any_sync would say the same,
// but it takes a turn for each different value, and here nearly all 32 differ.
__device__ unsigned lanes_like(unsigned key, unsigned shift) {
  unsigned differ = 0;
#pragma unroll
  for (unsigned bit = 0; bit < kDigitBits; ++bit) {
    const bool is_set = (key & (1u << bit << shift)) != 0;
    const unsigned votes = __ballot_sync(kAllLanes, is_set);
    differ |= is_set ? ~votes : votes;
  }
  return ~differ;
}

// The second bound holds a thread to about 64 registers, so that several blocks run together.
__global__ void __launch_bounds__(GROUP_SIZE, 1024 / GROUP_SIZE)
    sweep_gpu(const unsigned* __restrict__ keys, const unsigned* __restrict__ totals,
              unsigned* __restrict__ sorted, unsigned* ticket, unsigned* posts, unsigned n,
              unsigned shift) {
  // First each warp's count of each digit, and then the place in `staged` for its next such key.
  __shared__ unsigned next[kWarps][kRadix];
  __shared__ unsigned staged[kTile];
  // From a key's place in `staged` to its place in `sorted`, for each digit.
  __shared__ unsigned moves[kRadix];
  __shared__ uint2 warp_sums[kRadix / kWarpSize];
  __shared__ unsigned drawn;
  const unsigned t = threadIdx.x;
  const unsigned lane = t % kWarpSize;
  const unsigned warp = t / kWarpSize;

  // Whoever drew an earlier ticket has started, and NVIDIA's GPUs keep a started block running.
  if (t == 0) drawn = atomicAdd(ticket, 1u);
  for (unsigned digit = lane; digit < kRadix; digit += kWarpSize) next[warp][digit] = 0;
  __syncthreads();
  const unsigned tile = drawn;
  const unsigned left = n - tile * kTile;

  // A warp takes ITEMS neighbouring rows of 32 keys. That coalesces, and the keys' order is still
  // easy to follow: by warp, then by row, then by lane. The last tile is filled up with the largest
  // key, which stays at the end.
  const unsigned first = warp * ITEMS * kWarpSize + lane;
  keys += tile * kTile + first;
  unsigned own[ITEMS];
#pragma unroll
  for (unsigned row = 0; row < ITEMS; ++row) {
    own[row] = first + row * kWarpSize < left ? keys[row * kWarpSize] : 0xffffffff;
  }
#pragma unroll
  for (unsigned row = 0; row < ITEMS; ++row) {
    atomicAdd(&next[warp][(own[row] >> shift) % kRadix], 1u);
  }
  __syncthreads();

  // Thread t looks after digit t. It posts the count now, long before anyone needs it. Two scans
  // over the digits then tell where the digit starts: x in the tile, and y in the whole array.
  unsigned count = 0;
  uint2 start = make_uint2(0, 0);
  if (t < kRadix) {
    const unsigned total = totals[t];
    for (unsigned w = 0; w < kWarps; ++w) count += next[w][t];
    atomicExch(&posts[tile * kRadix + t], kOwnTile | count);
    const uint2 end = make_uint2(warp_scan(count, lane), warp_scan(total, lane));
    if (lane == kWarpSize - 1) warp_sums[warp] = end;
    start = make_uint2(end.x - count, end.y - total);
  }
  __syncthreads();

  if (t < kRadix) {
    for (unsigned w = 0; w < warp; ++w) {
      const uint2 sum = warp_sums[w];
      start = make_uint2(start.x + sum.x, start.y + sum.y);
    }
    unsigned place = start.x;
    for (unsigned w = 0; w < kWarps; ++w) {
      const unsigned in_warp = next[w][t];
      next[w][t] = place;
      place += in_warp;
    }
  }
  __syncthreads();

  // The last of the lanes with one digit takes places for them all, and they share those out in
  // order. The shuffle holds the warp until it has, so rows go in order too, and the pass is
  // stable.
#pragma unroll
  for (unsigned row = 0; row < ITEMS; ++row) {
    // This picks out the same byte as the shift did for counting. If it were spelt alike, the
    // compiler would keep every digit from then until now, and run out of registers.
    const unsigned digit = __byte_perm(own[row], 0, 0x4440 + shift / 8);
    const unsigned peers = lanes_like(own[row], shift);
    const unsigned ahead = __popc(peers & ((1u << lane) - 1));
    const unsigned leader = kWarpSize - 1 - __clz(peers);
    unsigned place = 0;
    if (lane == leader) place = atomicAdd(&next[warp][digit], ahead + 1);
    staged[__shfl_sync(kAllLanes, place, leader) + ahead] = own[row];
  }

  if (t < kRadix) {
    const unsigned before = look_back(posts, tile, t);
    atomicExch(&posts[tile * kRadix + t], kAllSoFar | (before + count));
    moves[t] = start.y + before - start.x;
  }
  __syncthreads();

  const auto write = [&](unsigned i) {
    const unsigned key = staged[i];
    sorted[i + moves[(key >> shift) % kRadix]] = key;
  };
  // With no branch between them, the rows of a whole tile overlap.
  if (kTile <= left) {
#pragma unroll
    for (unsigned row = 0; row < ITEMS; ++row) write(row * GROUP_SIZE + t);
  } else {
    for (unsigned i = t; i < left; i += GROUP_SIZE) write(i);
  }
}
