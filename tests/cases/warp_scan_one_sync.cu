__global__ void warp_prefix(const int* in, int* out)
{
    __shared__ int s[32];
    unsigned lane = threadIdx.x;
    s[lane] = in[lane];
    __syncwarp();
    for (unsigned d = 1; d < 32; d <<= 1) {
        if (lane >= d) s[lane] += s[lane - d];
        __syncwarp();
    }
    out[lane] = s[lane];
}
// launch: --groups 1 --group-size 32 --arg i32[32]:iota --arg i32[32]
// expect: race 8
