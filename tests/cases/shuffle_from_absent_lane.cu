__global__ void tail_sum(const float* in, float* total, int n)
{
    const int i = threadIdx.x;
    const unsigned mask = __ballot_sync(0xffffffff, i < n);
    if (i < n) {
        float v = in[i];
        for (int d = 16; d > 0; d /= 2)
            v += __shfl_down_sync(mask, v, d);
        if (i == 0) *total = v;
    }
}
// launch: --groups 1 --group-size 32 --arg f32[20]:ones --arg f32[1] --arg i32=20
// expect: uninitialized 8,9
