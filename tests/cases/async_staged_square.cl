__kernel void squares(__global const int *in, __global int *out, __local int *stage)
{
    const size_t n = get_local_size(0), first = get_group_id(0) * n;
    event_t e = async_work_group_strided_copy(stage, in + 2 * first, n, 2, 0);
    wait_group_events(1, &e);
    int v = stage[n - 1 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    stage[get_local_id(0)] = mad24(v, v, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    e = async_work_group_copy(out + first, stage, n, 0);
    wait_group_events(1, &e);
}
// launch: --groups 2 --group-size 8 --arg i32[32]:iota --arg i32[16] --arg shared[32]
// expect: clean
// result: 1 197 145 101 65 37 17 5 1
