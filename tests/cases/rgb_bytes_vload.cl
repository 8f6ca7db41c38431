__kernel void brighten(__global uchar *rgb, int pixels)
{
    int i = get_global_id(0);
    if (i >= pixels) return;
    uchar3 c = vload3(i, rgb);
    c.zyx = add_sat(c * (uchar)40, (uchar3)(100, 0, 1));
    vstore3(c, i, rgb);
}
// launch: --groups 2 --group-size 32 --arg u8[150]:iota --arg i32=50
// expect: clean
// result: 0 81 40 100 201 160 220 65 24
