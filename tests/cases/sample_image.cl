__constant sampler_t S = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__kernel void red(__read_only image2d_t src, __global float *out)
{
    out[get_global_id(0)] = read_imagef(src, S, (int2)(get_global_id(0), 0)).x;
}
// launch: --groups 1 --group-size 8 --arg f32[32]:iota --arg f32[8]
// expect: unsupported 1,2,4
