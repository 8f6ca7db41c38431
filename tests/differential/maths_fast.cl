// OpenCL C's half_, native_ and fast_ functions. The first may be 8192 ulp out.
// launch: --groups 2 --group-size 32 --arg f32[128]:random --arg f32[10240]:zeros
// tolerance: 1e-3
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 160
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)

#define FAST(kind, n)                                                                    \
  {                                                                                      \
    const float##n x = vload##n(0, in + id) + 0.1f, y = vload##n(1, in + id) * 4 + 0.5f; \
    PUT(n, kind##_cos(x)); PUT(n, kind##_exp(x)); PUT(n, kind##_exp2(x));                \
    PUT(n, kind##_exp10(x)); PUT(n, kind##_log(x)); PUT(n, kind##_log2(x));              \
    PUT(n, kind##_log10(x)); PUT(n, kind##_recip(x)); PUT(n, kind##_rsqrt(x));           \
    PUT(n, kind##_sin(x)); PUT(n, kind##_sqrt(x)); PUT(n, kind##_tan(x));                \
    PUT(n, kind##_divide(x, y)); PUT(n, kind##_powr(x, y));                              \
  }

#define GEOMETRY(n)                                                               \
  {                                                                               \
    const float##n x = vload##n(0, in + id) - 0.5f, y = vload##n(1, in + id) * 4; \
    PUT(, fast_length(x)); PUT(, fast_distance(x, y)); PUT(n, fast_normalize(x)); \
  }

__kernel void fast(__global const float* in, __global float* out) {
  const size_t id = get_global_id(0);
  __global float* next = out + id * SLOTS;
  FAST(half, ) FAST(half, 4) FAST(native, ) FAST(native, 3)
  GEOMETRY() GEOMETRY(2) GEOMETRY(3) GEOMETRY(4)
}
