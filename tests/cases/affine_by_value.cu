#include <assert.h>
#include <stdio.h>
struct Affine { float scale; int shift; double bias; };

__global__ void apply(Affine a, float2 clip, const float* in, float* out)
{
    unsigned i = threadIdx.x;
    assert(clip.x <= clip.y && "empty range");
    a.shift += i;
    if (i == 0) printf("scale %.2f, shift %d, %s %llu\n", a.scale, a.shift, "bytes", (unsigned long long)sizeof a);
    out[i] = fminf(fmaxf(in[i] * a.scale + a.shift + a.bias, clip.x), clip.y);
}
// launch: --groups 1 --group-size 8 --arg {f32=2,i32=1,f64=0.5} --arg {f32=2,f32=20} --arg f32[8]:iota --arg f32[8]
// expect: clean
// result: 3 2 4.5 7.5 10.5 13.5 16.5 19.5 20
