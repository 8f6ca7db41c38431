__kernel void padded_sum(__global const float *in, __global float *out, int n)
{
    __local float stage[32];
    int l = get_local_id(0);
    if (l < n) stage[l] = in[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        float4 s = 0;
        for (int k = 0; k < 8; k++) s += vload4(k, stage);
        *out = s.x + s.y + s.z + s.w;
    }
}
// launch: --groups 1 --group-size 32 --arg f32[30]:ones --arg f32[1] --arg i32=30
// expect: uninitialized 9,10
