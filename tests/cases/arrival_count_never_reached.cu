// A barrier across a grid small enough to be resident all at once.
__global__ void rotate_blocks(volatile int* slots, int* arrived, int* out)
{
    if (threadIdx.x == 0) {
        slots[blockIdx.x] = 10 + blockIdx.x;
        __threadfence();
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x + 1) {}
        __threadfence();
        out[blockIdx.x] = slots[(blockIdx.x + 1) % gridDim.x];
    }
}
// launch: --groups 2 --group-size 32 --arg i32[2] --arg i32[1]:zeros --arg i32[2]
// expect: hang 8
