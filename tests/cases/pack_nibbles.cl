__kernel void pack_nibbles(__global const uchar *in, __global uchar *packed)
{
    const size_t i = get_global_id(0);
    packed[i / 2] |= (in[i] & 15) << (i % 2 * 4);
}
// launch: --groups 2 --group-size 32 --arg u8[64]:iota --arg u8[32]:zeros
// expect: race 4
