#define N 4
__kernel void trace_and_sum(__global const int *in, __global int *out)
{
    __local int tile[N][N];
    ((__local int *)tile)[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        int trace = 0, sum = 0;
        for (int i = 0; i < N; i++) {
            trace += tile[i][i];
            for (__local int *p = &tile[i][0]; p != &tile[i][N]; p++) sum += *p;
        }
        vstore2((int2)(trace, sum), get_group_id(0), out);
    }
}
// launch: --groups 2 --group-size 16 --arg i32[32]:iota --arg i32[4]
// expect: clean
// result: 1 30 120 94 376
