// A barrier of the whole grid, tiles of several warps, and libcu++.
// expect: clean
// prints: all right
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__global__ void rotate(int* x, int rounds) {
  __shared__ int kept[64];
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  x[i] = kept[threadIdx.x] = i;
  for (int round = 0; round < rounds; ++round) {
    grid.sync();  // [plain] bad-launch: cudaLaunchCooperativeKernel
    const int next = x[(i + 64) % grid.size()];
    grid.sync();
    x[i] = next;
  }
  x[i] += 1000 * kept[threadIdx.x];
}

__global__ void wide_sums(int* x) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  x[threadIdx.x] = cg::reduce(tile, int(threadIdx.x), cg::plus<int>()) + tile.shfl(int(threadIdx.x), 40);
}

__global__ void with_the_library(const int* x, int* y, cuda::atomic<int, cuda::thread_scope_device>* count) {
  __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
  __shared__ int tile[64], staged[64];
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&arrived, block.size());
  block.sync();
  cuda::memcpy_async(block, tile, x, sizeof tile, arrived);
  arrived.arrive_and_wait();
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&staged[threadIdx.x], &x[threadIdx.x], sizeof(int), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  y[threadIdx.x] = tile[63 - threadIdx.x] - staged[threadIdx.x];
  pipe.consumer_release();
  count->fetch_add(2, cuda::memory_order_relaxed);
}

int main(int argc, char**) {
  int *x, *y;
  cuda::atomic<int, cuda::thread_scope_device>* count;
  cudaMallocManaged(&x, 192 * sizeof(int));
  cudaMallocManaged(&y, 128 * sizeof(int));
  cudaMallocManaged(&count, sizeof *count);
  int rounds = 2;
  void* arguments[] = {&x, &rounds};
  if (argc > 1) {
    rotate<<<3, 64>>>(x, rounds);
    cudaDeviceSynchronize();
  } else {
    cudaLaunchCooperativeKernel(rotate, 3, 64, arguments);
    wide_sums<<<1, 128>>>(y);
    cudaDeviceSynchronize();
    assert(x[5] == 5133 && x[70] == 70006 && y[0] == 2016 + 40 && y[127] == 6112 + 104);
    count->store(1);
    with_the_library<<<1, 64>>>(x, y, count);
    cudaDeviceSynchronize();
    assert(y[0] == 63063 && count->load() == 129);
  }
  puts("all right");
}
