// Complex numbers, as cuBLAS and cuFFT lay them out.
#pragma once
#pragma clang system_header
#include <math.h>

#include "cuda_vectors.cuh"

#define LOCKSTEP_COMPLEX(C, V, T, f)                                                     \
  typedef V C;                                                                           \
  LOCKSTEP_ANYWHERE C make_##C(T x, T y) { return {x, y}; }                              \
  LOCKSTEP_ANYWHERE T cuCreal##f(C a) { return a.x; }                                    \
  LOCKSTEP_ANYWHERE T cuCimag##f(C a) { return a.y; }                                    \
  LOCKSTEP_ANYWHERE T cuCabs##f(C a) { return hypot##f(a.x, a.y); }                      \
  LOCKSTEP_ANYWHERE C cuConj##f(C a) { return {a.x, -a.y}; }                             \
  LOCKSTEP_ANYWHERE C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }             \
  LOCKSTEP_ANYWHERE C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }             \
  LOCKSTEP_ANYWHERE C cuCmul##f(C a, C b) {                                              \
    return {(a.x * b.x) - (a.y * b.y), (a.x * b.y) + (a.y * b.x)};                       \
  }                                                                                      \
  LOCKSTEP_ANYWHERE C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); } \
  LOCKSTEP_ANYWHERE C cuCdiv##f(C a, C b) {                                              \
    const T length = cuCabs##f(b);                                                       \
    return cuCmul##f({a.x / length, a.y / length}, {b.x / length, -b.y / length});       \
  }
LOCKSTEP_COMPLEX(cuFloatComplex, float2, float, f)
LOCKSTEP_COMPLEX(cuDoubleComplex, double2, double, )
typedef cuFloatComplex cuComplex;
LOCKSTEP_ANYWHERE cuComplex make_cuComplex(float x, float y) { return {x, y}; }
LOCKSTEP_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuComplex a) { return {a.x, a.y}; }
LOCKSTEP_ANYWHERE cuComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return {(float)a.x, (float)a.y};
}
