__kernel void scale(__global float *x, float factor)
{
    x[get_global_id(0)] *= factor;
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota --arg i32=2
// expect: bad-launch 1
