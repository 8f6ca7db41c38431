static __device__ __forceinline__ unsigned lane_id()
{
    unsigned id;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(id));
    return id;
}
__global__ void lanes(unsigned* out) { out[threadIdx.x] = lane_id(); }
// launch: --groups 1 --group-size 64 --arg u32[64]
// expect: clean
// result: 0 0 1 2 3 4 5 6 7
