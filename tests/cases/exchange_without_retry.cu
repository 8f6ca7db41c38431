__global__ void add_once(const float* x, int* bits)
{
    int old = *bits;
    atomicExch(bits, __float_as_int(__int_as_float(old) + x[threadIdx.x]));
}
// launch: --groups 1 --group-size 32 --arg f32[32]:ones --arg i32[1]:zeros
// expect: race 3,4
