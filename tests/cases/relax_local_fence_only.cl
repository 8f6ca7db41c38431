__kernel void relax(__global float *u, __global float *tmp, int steps)
{
    int i = get_local_id(0), n = get_local_size(0);
    while (steps--) {
        tmp[i] = 0.5f * (u[(i + 1) % n] + u[(i + n - 1) % n]);
        barrier(CLK_LOCAL_MEM_FENCE);
        u[i] = tmp[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
// launch: --groups 1 --group-size 64 --arg f32[64]:iota --arg f32[64] --arg i32=3
// expect: race 5,7
