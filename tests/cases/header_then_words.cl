__kernel void checksum(__global const uchar *packets, __global uint *sums)
{
    __global const uchar *p = packets + 36 * get_global_id(0);
    __global const uint4 *body = (__global const uint4 *)(p + 4);
    uint4 s = body[0] ^ body[1];
    sums[get_global_id(0)] = s.x + s.y + s.z + s.w;
}
// launch: --groups 1 --group-size 8 --arg u8[288]:iota --arg u32[8]
// expect: misaligned 5
