#define SYNC() barrier(CLK_GLOBAL_MEM_FENCE)
__kernel void dot4(__global const float4 *a, __global float *out, __local float *part)
{
    uint l = get_local_id(0);
    part[l] = dot(a[get_global_id(0)], (float4)(1.0f));
    for (uint s = get_local_size(0) >> 1; s; s >>= 1) {
        SYNC();
        if (l < s) part[l] += part[l + s];
    }
    if (!l) out[get_group_id(0)] = *part;
}
// launch: --groups 2 --group-size 64 --arg f32[512]:iota --arg f32[2] --arg shared[256]
// expect: race 5,8
