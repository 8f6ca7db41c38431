#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define P 0xFFFFFFFFFFFFFFC5UL

static ulong mulmod(ulong a, ulong b)
{
    ulong hi = mul_hi(a, b), lo = a * b;
    while (hi) {
        ulong next = mul_hi(hi, 59UL), add = hi * 59;
        lo += add;
        hi = next + (lo < add);
    }
    return lo >= P ? lo - P : lo;
}

__kernel void fermat(__global ulong *passed)
{
    ulong base = get_global_id(0) + 2, r = 1;
    for (int bit = 63 - clz(P - 1); bit >= 0; bit--) {
        r = mulmod(r, r);
        if ((P - 1) >> bit & 1) r = mulmod(r, base);
    }
    if (r == 1) atom_add(passed, upsample(1u, 0u));
}
// launch: --groups 2 --group-size 8 --arg u64[1]:zeros
// expect: clean
// result: 0 68719476736
