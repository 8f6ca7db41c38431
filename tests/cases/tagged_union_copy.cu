#include <stdint.h>
struct Shape {
    uint8_t kind;
    union { float radius; float2 sides; };
    double weight;
};

__device__ Shape make_shape(int i)
{
    Shape s;
    s.kind = i & 1;
    if (s.kind) s.sides = make_float2(i, 2); else s.radius = i;
    s.weight = 2;
    return s;
}

__global__ void areas(float* out)
{
    __shared__ Shape shapes[32];
    shapes[threadIdx.x] = make_shape(threadIdx.x);
    __syncthreads();
    const Shape s = shapes[threadIdx.x ^ 1];
    switch (s.kind) {
    case 0: out[threadIdx.x] = s.weight * 3 * s.radius * s.radius; break;
    default: out[threadIdx.x] = s.weight * s.sides.x * s.sides.y;
    }
}
// launch: --groups 1 --group-size 32 --arg f32[32]
// expect: clean
// result: 0 4 0 12 24 20 96 28 216
