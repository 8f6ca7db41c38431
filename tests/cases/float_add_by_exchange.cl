inline void add_float(volatile __global float *addr, float x)
{
    union { uint u; float f; } next, expected, current;
    current.f = *addr;
    do {
        expected.f = current.f;
        next.f = expected.f + x;
        current.u = atomic_cmpxchg((volatile __global uint *)addr, expected.u, next.u);
    } while (current.u != expected.u);
}

__kernel void scatter_add(__global const float *x, __global float *bins)
{
    add_float(&bins[get_global_id(0) % 4], x[get_global_id(0)]);
}
// launch: --groups 2 --group-size 32 --arg f32[64]:iota --arg f32[4]:zeros
// expect: clean
// result: 1 480 496 512 528
