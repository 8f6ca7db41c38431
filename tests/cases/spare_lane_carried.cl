typedef struct { float4 pos; char alive; long id; } particle;

particle spawn(int i)
{
    particle p;
    p.pos.xy = (float2)(i, 1);
    p.pos.z = 2;
    p.alive = i != 2;
    p.id = (long)i << 32;
    return p;
}

__kernel void heights(__global float *out, float4 shift)
{
    __local particle pool[16];
    int l = get_local_id(0);
    pool[l] = spawn(l);
    barrier(CLK_LOCAL_MEM_FENCE);
    particle q = pool[l ^ 1];
    float4 swapped = q.pos.zyxw;
    out[l] = q.alive ? dot(swapped.xyz, shift.xyz) + (q.id >> 32) : -1.0f;
}
// launch: --groups 1 --group-size 16 --arg f32[16] --arg {f32=1,f32=2,f32=3,f32=0}
// expect: clean
// result: 0 8 4 16 -1 24 20 32 28
