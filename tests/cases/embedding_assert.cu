#include <cassert>
__global__ void embed(const long long* tokens, const float* table, float* out, int vocabulary)
{
    long long t = tokens[blockIdx.x];
    assert(t >= 0 && t < vocabulary);
    out[blockIdx.x * blockDim.x + threadIdx.x] = table[t * blockDim.x + threadIdx.x];
}
// launch: --groups 5 --group-size 16 --arg i64[5]:iota --arg f32[64]:random --arg f32[80] --arg i32=4
// expect: crash 5
