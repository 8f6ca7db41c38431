template <typename T>
struct Welford {
    T mean, m2;
    int n;
    __device__ Welford() : mean(0), n(0) {}
    __device__ Welford& operator+=(T x) {
        T d = x - mean;
        mean += d / ++n;
        m2 += d * (x - mean);
        return *this;
    }
};

__global__ void variance(const float* in, float* out)
{
    Welford<float> w;
    for (int k = 0; k < 8; ++k) w += in[k * 32 + threadIdx.x];
    out[threadIdx.x] = w.m2 / w.n;
}
// launch: --groups 1 --group-size 32 --arg f32[256]:random --arg f32[32]
// expect: uninitialized 9,18
