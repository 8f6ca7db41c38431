// CUDA's keywords and vector types, which a plain C++ file of a program may use too.
#pragma once

#ifdef __CUDA__
#define __CUDACC__ 1
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#endif
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define LOCKSTEP_BUILTIN __device__ inline __attribute__((nodebug))
#define LOCKSTEP_ANYWHERE __host__ __device__ inline __attribute__((nodebug))

#define LOCKSTEP_VECTORS(name, T)                                               \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  LOCKSTEP_ANYWHERE name##1 make_##name##1(T x) { return {x}; }                 \
  LOCKSTEP_ANYWHERE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  LOCKSTEP_ANYWHERE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  LOCKSTEP_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
LOCKSTEP_VECTORS(char, signed char)
LOCKSTEP_VECTORS(uchar, unsigned char)
LOCKSTEP_VECTORS(short, short)
LOCKSTEP_VECTORS(ushort, unsigned short)
LOCKSTEP_VECTORS(int, int)
LOCKSTEP_VECTORS(uint, unsigned)
LOCKSTEP_VECTORS(long, long)
LOCKSTEP_VECTORS(ulong, unsigned long)
LOCKSTEP_VECTORS(longlong, long long)
LOCKSTEP_VECTORS(ulonglong, unsigned long long)
LOCKSTEP_VECTORS(float, float)
LOCKSTEP_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  LOCKSTEP_ANYWHERE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  LOCKSTEP_ANYWHERE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  LOCKSTEP_ANYWHERE constexpr operator uint3() const { return {x, y, z}; }
};
