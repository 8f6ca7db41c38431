__kernel void lengths(__global const float3 *points, __global float *len)
{
    len[get_global_id(0)] = length(points[get_global_id(0)]);
}
// launch: --groups 1 --group-size 32 --arg f32[96]:iota --arg f32[32]
// expect: out-of-bounds 3
