// Cooperative groups: blocks, tiles, partitions, reductions and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__

template <unsigned Size>
__device__ void try_tile(int* report, const cg::thread_block& block) {
  const auto tile = cg::tiled_partition<Size>(block);
  const int n = Size, t = block.thread_rank(), r = t % n;
  const unsigned everyone = 0xFFFFFFFF >> (32 - n);
  CHECK(tile.thread_rank() == r && tile.size() == n && tile.num_threads() == n);
  CHECK(tile.meta_group_rank() == t / n && tile.meta_group_size() == 64 / n);
  CHECK(tile.shfl(t, 2) == t - r + 2 && tile.shfl_xor(t, 3) == (t ^ 3));
  CHECK(tile.shfl_up(t, 1) == (r > 0 ? t - 1 : t));
  CHECK(tile.shfl_down(t * 0.5, 2) == (r + 2 < n ? t + 2 : t) * 0.5);
  CHECK(tile.shfl(make_float3(t, 1, -t), 1).z == r - t - 1);
  CHECK(tile.shfl((char)t, 1) == t - r + 1);
  CHECK(tile.any(r == 3) && !tile.all(r) && tile.all(1) && !tile.any(0));
  CHECK(tile.ballot(r % 2) == (0xAAAAAAAA & everyone));
  CHECK(tile.match_any(r / 2) == 3u << r / 2 * 2);
  int same;
  CHECK(tile.match_all(t / n, same) == everyone && same);
  CHECK(cg::reduce(tile, r, cg::plus<int>()) == n * (n - 1) / 2);
  CHECK(cg::reduce(tile, r - 1.5f, cg::less<float>()) == -1.5f);
  CHECK(cg::reduce(tile, r, cg::greater<int>()) == n - 1);
  CHECK(cg::reduce(tile, r | 64, cg::bit_and<int>()) == 64);
  CHECK(cg::reduce(tile, 1u << r, cg::bit_or<unsigned>()) == everyone);
  CHECK(cg::reduce(tile, r + 1, cg::bit_xor<int>()) == n);
  CHECK(cg::inclusive_scan(tile, r) == r * (r + 1) / 2);
  CHECK(cg::exclusive_scan(tile, r) == r * (r - 1) / 2);
  CHECK(cg::inclusive_scan(tile, r ^ 1, cg::greater<int>()) == (r | 1));
  cg::sync(tile);

  const auto pair = cg::tiled_partition<2>(tile);
  CHECK(pair.meta_group_rank() == r / 2 && pair.meta_group_size() == n / 2);
}

__global__ void groups(int* report) {
  const cg::thread_block block = cg::this_thread_block();
  const int t = threadIdx.y * 16 + threadIdx.x, lane = t % 32;
  CHECK(block.thread_rank() == t && block.size() == 64 && block.num_threads() == 64);
  CHECK(block.group_index().y == blockIdx.y && block.thread_index().y == threadIdx.y);
  CHECK(block.group_dim().y == 4 && block.dim_threads().x == 16);
  const cg::grid_group grid = cg::this_grid();
  CHECK(grid.block_rank() == blockIdx.y * 2 + blockIdx.x && grid.num_blocks() == 6);
  CHECK(grid.thread_rank() == grid.block_rank() * 64 + t && grid.size() == 384);
  CHECK(grid.dim_blocks().y == 3 && grid.block_index().x == blockIdx.x);
  CHECK(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);
  try_tile<4>(report, block);
  try_tile<16>(report, block);
  try_tile<32>(report, block);
  block.sync();

  const cg::thread_group eight = cg::tiled_partition(block, 8);
  CHECK(eight.size() == 8 && eight.thread_rank() == t % 8);
  eight.sync();

  const auto warp = cg::tiled_partition<32>(block);
  const cg::coalesced_group third = cg::labeled_partition(warp, lane % 3);
  const int count = lane % 3 == 2 ? 10 : 11;
  CHECK(third.size() == count && third.thread_rank() == lane / 3);
  CHECK(third.shfl(lane, 2) == 6 + lane % 3 && third.ballot(lane < 6) == 3);
  CHECK(cg::reduce(third, 1, cg::plus<int>()) == count);
  CHECK(cg::exclusive_scan(third, 2) == lane / 3 * 2);
  const cg::coalesced_group side = cg::binary_partition(warp, lane < 5);
  CHECK(side.size() == (lane < 5 ? 5 : 27));
  if (lane % 4 == 1) {
    const cg::coalesced_group here = cg::coalesced_threads();
    CHECK(here.size() == 8 && here.thread_rank() == lane / 4);
    const cg::coalesced_group half = cg::tiled_partition(here, 4);
    CHECK(half.size() == 4 && half.thread_rank() == lane / 4 % 4);
  }
}
// launch: --groups 2,3 --group-size 16,4 --arg i32[2]:zeros
// expect: clean
// result: 0 0 0
