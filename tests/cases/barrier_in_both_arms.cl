void publish(__local int *slot, int v) { *slot = v; barrier(CLK_LOCAL_MEM_FENCE); }

__kernel void pair_up(__global int *out)
{
    __local int s[32];
    int l = get_local_id(0);
    if (l & 1) publish(s + l, 3 * l + 1);
    else publish(s + l, l / 2);
    out[l] = s[l ^ 1];
}
// launch: --groups 1 --group-size 32 --arg i32[32]
// expect: divergent-barrier 1,7,8
