__constant__ float taps[5] = {0.1f, 0.2f, 0.4f, 0.2f, 0.1f};
#define RADIUS 2

__global__ void smooth(const float* __restrict__ in, float* __restrict__ out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float acc = 0.f;
#pragma unroll
    for (int k = -RADIUS; k <= RADIUS; ++k)
        acc += taps[k] * in[min(max(i + k, 0), n - 1)];
    out[i] = acc;
}
// launch: --groups 2 --group-size 64 --arg f32[100]:iota --arg f32[100] --arg i32=100
// expect: out-of-bounds 11
