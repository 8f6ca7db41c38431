__device__ unsigned count = 0;

__global__ void sum(const int* in, volatile int* partial, int* out)
{
    __shared__ bool isLast;
    int s = __reduce_add_sync(0xffffffff, in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = s;
        __threadfence();
        isLast = atomicInc(&count, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        s = __reduce_add_sync(0xffffffff, threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0) { *out = s; count = 0; }
    }
}
// launch: --groups 4 --group-size 32 --arg i32[128]:iota --arg i32[4] --arg i32[1]
// expect: clean
// result: 2 8128
