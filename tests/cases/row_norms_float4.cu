__global__ void row_norms(const float* m, float* norms, int cols)
{
    const float* row = m + threadIdx.x * cols;
    const float4* p = reinterpret_cast<const float4*>(row);
    float s = 0;
    for (const float4* end = p + cols / 4; p != end; ++p) {
        float4 v = *p;
        s += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    for (int c = cols & ~3; c < cols; ++c) s += row[c] * row[c];
    norms[threadIdx.x] = sqrtf(s);
}
// launch: --groups 1 --group-size 16 --arg f32[160]:ones --arg f32[16] --arg i32=10
// expect: misaligned 7
