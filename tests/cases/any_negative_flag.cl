__kernel void any_small(__global const float *x, __global int *found)
{
    if (x[get_global_id(0)] < 70.0f) *found = 1;
}
// launch: --groups 4 --group-size 32 --arg f32[128]:iota --arg i32[1]:zeros
// expect: same-value-write 3
