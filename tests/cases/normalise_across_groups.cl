__kernel void normalise(__global int *v, __global int *largest)
{
    int i = get_global_id(0);
    atomic_max(largest, v[i]);
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    v[i] = 100 * v[i] / *largest;
}
// launch: --groups 4 --group-size 32 --arg i32[128]:iota --arg i32[1]:zeros
// expect: race 4,6
