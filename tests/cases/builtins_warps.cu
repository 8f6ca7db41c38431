// CUDA's warp functions, in a block whose rows are not whole warps.

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__

constexpr unsigned kAll = 0xFFFFFFFF;

template <class T>
__device__ void try_shuffles(int* report, int lane, T scale) {
  const T own = lane * scale;
  for (int width = 2; width <= 32; width *= 2) {
    const int first = lane / width * width;
    CHECK(__shfl_sync(kAll, own, 37, width) == (first + 37 % width) * scale);
    CHECK(__shfl_sync(kAll, own, lane - 1, width) == (first + (lane + 31) % width) * scale);
    CHECK(__shfl_up_sync(kAll, own, 3, width) == (lane - 3 < first ? lane : lane - 3) * scale);
    const int above = lane + 3 < first + width ? lane + 3 : lane;
    CHECK(__shfl_down_sync(kAll, own, 3, width) == above * scale);
    // A lane may read from an earlier segment, but not from a later one.
    const int partner = (lane ^ 5) < first + width ? lane ^ 5 : lane;
    CHECK(__shfl_xor_sync(kAll, own, 5, width) == partner * scale);
  }
  int same;
  CHECK(__match_any_sync(kAll, T(lane / 4 * scale)) == 0xFu << lane / 4 * 4);
  CHECK(__match_all_sync(kAll, own, &same) == 0 && !same);
  CHECK(__match_all_sync(kAll, scale, &same) == kAll && same);
}

__global__ void warps(int* report) {
  const int lane = (threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
  try_shuffles(report, lane, -3);
  try_shuffles(report, lane, 7u);
  try_shuffles(report, lane, 0.5f);
  try_shuffles(report, lane, 1 + 0x1p-40);
  try_shuffles(report, lane, -(1L << 40));
  try_shuffles(report, lane, 1UL << 33);
  try_shuffles(report, lane, 1LL << 50);
  try_shuffles(report, lane, (1ULL << 57) + 1);

  CHECK(__ballot_sync(kAll, lane % 3 == 0) == 0x49249249);
  CHECK(__any_sync(kAll, lane == 31) && !__any_sync(kAll, lane == 32));
  CHECK(__all_sync(kAll, lane + 2) && !__all_sync(kAll, lane));
  CHECK(__uni_sync(kAll, 0) && __uni_sync(kAll, lane + 1) && !__uni_sync(kAll, lane));
  CHECK(__reduce_add_sync(kAll, lane - 20) == -144);
  CHECK(__reduce_min_sync(kAll, lane - 20) == -20 && __reduce_max_sync(kAll, lane - 20) == 11);
  CHECK(__reduce_add_sync(kAll, lane + 0x80000000u) == 496);
  CHECK(__reduce_min_sync(kAll, lane - 20u) == 0 && __reduce_max_sync(kAll, lane - 20u) == kAll);
  CHECK(__reduce_and_sync(kAll, lane | 64u) == 64 && __reduce_or_sync(kAll, lane * 2u) == 62);
  CHECK(__reduce_xor_sync(kAll, 1u << lane | 1) == 0xFFFFFFFE);

  const unsigned side = lane % 2 ? 0xAAAAAAAA : 0x55555555;
  CHECK(__ballot_sync(side, lane < 8) == (side & 0xFF));
  CHECK(__reduce_add_sync(side, lane) == (lane % 2 ? 256 : 240));
  if (lane >= 24) {
    int same;
    CHECK(__activemask() >> lane & 1 && (__activemask() & 0xFFFFFF) == 0);
    CHECK(__shfl_xor_sync(0xFF000000, lane, 7) == (lane ^ 7));
    CHECK(__match_all_sync(0xFF000000, 1, &same) == 0xFF000000 && same);
    __syncwarp(0xFF000000);
  }
  __syncwarp();
}
// launch: --groups 2 --group-size 24,4 --arg i32[2]:zeros
// expect: clean
// result: 0 0 0
