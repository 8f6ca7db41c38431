__kernel void round_trip(__global const float *in, __global half *store, __global float *out)
{
    size_t i = get_global_id(0);
    float8 v = vload8(i, in) - 3.5f;
    vstore_half8_rte(v, i, store);
    float8 h = vload_half8(i, store), whole;
    float8 frac = fract(h, &whole);
    h = select(whole, frac, isless(h, (float8)0));
    h = shuffle(h, (uint8)(7, 6, 5, 4, 3, 2, 1, 0));
    if (i == 0) printf("%v4hlf %d\n", h.lo, any(convert_int8_sat_rtz(h) > 2));
    vstore8(h, i, out);
}
// launch: --groups 1 --group-size 4 --arg f32[32]:iota --arg u8[64] --arg f32[32]
// expect: clean
// result: 2 3 2 1 0 0.5 0.5 0.5 0.5
