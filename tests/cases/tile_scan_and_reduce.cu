#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__global__ void offsets(const int* sizes, int* out)
{
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    const auto i = cg::this_grid().thread_rank();
    int start = cg::exclusive_scan(tile, sizes[i]);
    int most = cg::reduce(tile, sizes[i], cg::greater<int>());
    int all = cg::reduce(tile, sizes[i], [](int a, int b) { return a | b; });
    out[i] = start + 100 * most + 1000 * all;
    cg::sync(block);
}
// launch: --groups 2 --group-size 64 --arg i32[128]:iota --arg i32[128]
// expect: clean
// result: 1 7700 7700 7701 7703 7706 7710 7715 7721
