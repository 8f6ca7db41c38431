__global__ void count_inside(const float* xy, unsigned* hits)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float2 p = reinterpret_cast<const float2*>(xy)[i];
    if (p.x * p.x + p.y * p.y <= 1.f) atomicAdd(hits, 1u);
}
// launch: --groups 16 --group-size 128 --arg f32[4096]:random --arg u32[1]:zeros
// expect: atomic-contention 5
