#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void row_sums(__global const int *m, __global int *sums, int rows, int cols)
{
    __local int note[64];
    for (int r = get_sub_group_id(); r < rows; r += get_num_sub_groups()) {
        int s = 0;
        for (int c = get_sub_group_local_id(); c < cols; c += get_sub_group_size()) s += m[r * cols + c];
        s = sub_group_scan_inclusive_add(s);
        if (get_sub_group_local_id() == get_sub_group_size() - 1) note[r] = s;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        if (get_sub_group_local_id() == 0) sums[r] = note[r];
    }
}
// launch: --groups 1 --group-size 80 --arg i32[250]:iota --arg i32[5] --arg i32=5 --arg i32=50
// expect: clean
