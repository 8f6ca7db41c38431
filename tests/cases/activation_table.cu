#include <float.h>
#include <math.h>
struct Activation { __device__ virtual float operator()(float x) const = 0; };
struct Relu : Activation { __device__ float operator()(float x) const override { return fmaxf(x, 0); } };
struct Square : Activation { __device__ float operator()(float x) const override { return x * x; } };
__device__ float halve(float x) { return x / 2; }
__device__ float negate(float x) { return -x; }

__global__ void activate(float* x)
{
    Relu relu;
    Square square;
    const Activation& f = threadIdx.x & 1 ? static_cast<const Activation&>(relu) : square;
    float (*post)(float) = threadIdx.x & 2 ? halve : negate;
    x[threadIdx.x] = post(f(x[threadIdx.x] - 2));
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota
// expect: clean
