constexpr int T = 8;

__global__ void forward_difference(const float* in, float* out, int pitch)
{
    __shared__ float tile[T + 1][T];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * pitch + x];
    if (y == 0) tile[T][x] = in[T * pitch + x];
    __syncthreads();
    float dy = tile[y + 1][x] - tile[y][x];
    float dx = tile[y][x + 1] - tile[y][x];
    out[y * T + x] = hypotf(dx, dy);
}
// launch: --groups 1 --group-size 8,8 --arg f32[81]:iota --arg f32[64] --arg i32=9
// expect: out-of-bounds 11
