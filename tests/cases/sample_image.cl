__constant sampler_t S = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__kernel void red(__read_only image2d_t src, __global float *out)
{
    out[get_global_id(0)] = read_imagef(src, S, (int2)(get_global_id(0), 1)).x;
}
// launch: --groups 1 --group-size 6 --arg f32[2,4,4]:iota --arg f32[6]
// expect: clean
// result: 1 16 20 24 28 0 0
