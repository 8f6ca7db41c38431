// Each half of a warp rotates its own sixteen values; the upper half twice.
__global__ void rotate_halves(const int* in, int* out)
{
    __shared__ int s[64];
    const unsigned t = threadIdx.x, base = t & ~15u;
    const bool upper = t & 16;
    const unsigned mask = upper ? 0xffff0000u : 0x0000ffffu;
    int v = in[t];
    for (int round = 0; round < (upper ? 2 : 1); ++round) {
        s[t] = v;
        __syncwarp(mask);
        v = s[base + (t + 1) % 16];
        __syncwarp(mask);
    }
    out[63 - t] = v;
}
// launch: --groups 1 --group-size 64 --arg i32[64]:iota --arg i32[64]
// expect: clean
// result: 1 49 48 63 62 61 60 59 58
