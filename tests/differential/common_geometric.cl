// OpenCL C's common and geometric functions.
// launch: --groups 2 --group-size 32 --arg f32[128]:random --arg f64[25600]:zeros
// tolerance: 2e-6
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 400
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)
#define AS_DOUBLE(n, x) PUT(n, convert_double##n(x))

#define OPERANDS(T, n)                                         \
  const T##n x = convert_##T##n(vload##n(0, in + id)) * 2 - 1; \
  const T##n y = convert_##T##n(vload##n(1, in + id)) * 2 - 1; \
  const T##n t = convert_##T##n(vload##n(2, in + id));         \
  const T s = in[id + 50];

#define COMMON(T, n)                                                                          \
  {                                                                                           \
    OPERANDS(T, n)                                                                            \
    AS_DOUBLE(n, clamp(x, y, y + t)); AS_DOUBLE(n, clamp(x, -s, s)); AS_DOUBLE(n, max(x, y)); \
    AS_DOUBLE(n, max(x, s));                                                                  \
    AS_DOUBLE(n, min(x, y)); AS_DOUBLE(n, min(x, s)); AS_DOUBLE(n, mix(x, y, t));             \
    AS_DOUBLE(n, mix(x, y, s));                                                               \
    AS_DOUBLE(n, mad(x, y, t)); AS_DOUBLE(n, smoothstep(y, y + t + 1, x));                    \
    AS_DOUBLE(n, smoothstep(-s, s + 1, x));                                                   \
  }

#define GEOMETRY(T, n)                                              \
  {                                                                 \
    OPERANDS(T, n)                                                  \
    PUT(, dot(x, y)); PUT(, length(x)); PUT(, distance(x, y));      \
    PUT(, length(x * 1e30f)); PUT(, length(x * 1e-30f) * 1e30f);    \
    AS_DOUBLE(n, normalize(x)); AS_DOUBLE(n, normalize(x * 1e30f)); \
    AS_DOUBLE(n, normalize(x - x));                                 \
  }

#define CROSS(T, n) \
  { OPERANDS(T, n) AS_DOUBLE(n, cross(x, y)); }

__kernel void common(__global const float* in, __global double* out) {
  const size_t id = get_global_id(0);
  __global double* next = out + id * SLOTS;
  COMMON(float, ) COMMON(float, 3) COMMON(float, 8) COMMON(double, ) COMMON(double, 4)
  GEOMETRY(float, ) GEOMETRY(float, 2) GEOMETRY(float, 3) GEOMETRY(float, 4)
  GEOMETRY(double, ) GEOMETRY(double, 2) GEOMETRY(double, 3) GEOMETRY(double, 4)
  CROSS(float, 3) CROSS(float, 4) CROSS(double, 3) CROSS(double, 4)
}
