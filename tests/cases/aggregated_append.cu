#include <cooperative_groups.h>
using namespace cooperative_groups;

__device__ int reserve(int* counter)
{
    coalesced_group g = coalesced_threads();
    int first;
    if (g.thread_rank() == 0) first = atomicAdd(counter, g.size());
    return g.shfl(first, 0) + g.thread_rank();
}

__global__ void keep_thirds(const int* in, int* out, int* count, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        if (in[i] % 3 == 0) out[reserve(count)] = in[i];
}
// launch: --groups 2 --group-size 64 --arg i32[300]:iota --arg i32[100] --arg i32[1]:zeros --arg i32=300
// expect: clean
// result: 2 100
