template <typename T> __device__ T* scratch() { extern __shared__ __align__(16) unsigned char raw[]; return reinterpret_cast<T*>(raw); }

__global__ void mirror(float* data)
{
    float* s = scratch<float>();
    s[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
// launch: --groups 1 --group-size 64 --arg f32[64]:iota --arg shared[64]
// expect: out-of-bounds 6
// also: out-of-bounds 8
