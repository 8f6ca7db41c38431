__global__ void gray_digits(const unsigned* in, unsigned* out)
{
    unsigned g = in[threadIdx.x], b = 0;
    for (unsigned bit = 7; bit >= 0; --bit)
        b ^= g >> (bit & 31);
    out[threadIdx.x] = b;
}
// launch: --groups 1 --group-size 32 --arg u32[32]:iota --arg u32[32]
// expect: hang 4,5
