__global__ void tally(int* count)
{
    if (threadIdx.x != 0) return;
    atomicAdd(count, 1);
    if (blockIdx.x == gridDim.x - 1) *count = 0;
}
// launch: --groups 4 --group-size 32 --arg i32[1]:zeros
// expect: race 4,5
