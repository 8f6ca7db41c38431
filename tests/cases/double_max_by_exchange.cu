__device__ double atomicMaxDouble(double* address, double val)
{
    unsigned long long* bits = (unsigned long long*)address;
    unsigned long long old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(fmax(val, __longlong_as_double(assumed))));
    } while (assumed != old);
    return __longlong_as_double(old);
}
__global__ void peak(const double* x, double* top)
{
    atomicMaxDouble(top, x[blockIdx.x * blockDim.x + threadIdx.x]);
}
// launch: --groups 2 --group-size 32 --arg f64[64]:iota --arg f64[1]:zeros
// expect: clean
// result: 1 63
