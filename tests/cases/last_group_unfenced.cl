__kernel void total(__global const int *in, __global int *partial, __global int *done, __global int *out)
{
    if (get_local_id(0) != 0) return;
    int sum = 0;
    for (int k = 0; k < 16; ++k) sum += in[16 * get_group_id(0) + k];
    partial[get_group_id(0)] = sum;
    if (atomic_inc(done) == get_num_groups(0) - 1) {
        sum = 0;
        for (uint g = 0; g < get_num_groups(0); ++g) sum += partial[g];
        *out = sum;
    }
}
// launch: --groups 4 --group-size 16 --arg i32[64]:iota --arg i32[4] --arg i32[1]:zeros --arg i32[1]
// expect: race 6,9
