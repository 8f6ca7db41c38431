__global__ void broadcast_low(int* x)
{
    int v = x[threadIdx.x];
    if (threadIdx.x < 16) v = __shfl_sync(0xffffffff, v, 0);
    __syncthreads();
    x[threadIdx.x] = v;
}
// launch: --groups 1 --group-size 32 --arg i32[32]:iota
// expect: divergent-barrier 4,5
