__global__ void tail_sum(const unsigned long long* in, unsigned long long* total, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize;
    const unsigned mask = __ballot_sync(~0u, i < n);
    if (i >= n) return;
    unsigned long long v = in[i] << 33;
    for (int d = 16; d; d >>= 1) {
        unsigned long long other = __shfl_down_sync(mask, v, d);
        if (lane + d < __popc(mask)) v += other;
    }
    if (lane == __ffs(mask) - 1) atomicAdd(total, v);
}
// launch: --groups 2 --group-size 64 --arg u64[75]:iota --arg u64[1]:zeros --arg i32=75
// expect: clean
// result: 1 23837068492800
