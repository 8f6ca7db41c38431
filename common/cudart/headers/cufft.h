// cuFFT, with the short forms of its plans and the spellings of its transforms.
#pragma once
#pragma clang system_header
#include <cuComplex.h>
#include <cuda_runtime.h>

#include "cufft_api.h"

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

inline cufftResult cufftPlan1d(cufftHandle* plan, int n, cufftType type, int count) {
  return cufftPlanMany(plan, 1, &n, nullptr, 1, 0, nullptr, 1, 0, type, count);
}
inline cufftResult cufftPlan2d(cufftHandle* plan, int rows, int columns, cufftType type) {
  int sizes[] = {rows, columns};
  return cufftPlanMany(plan, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, type, 1);
}
inline cufftResult cufftPlan3d(cufftHandle* plan, int planes, int rows, int columns,
                               cufftType type) {
  int sizes[] = {planes, rows, columns};
  return cufftPlanMany(plan, 3, sizes, nullptr, 1, 0, nullptr, 1, 0, type, 1);
}

#define LOCKSTEP_TRANSFORMS(R, C, Real, Complex)                                          \
  inline cufftResult cufftExec##C##2##C(cufftHandle plan, Complex* in, Complex* out,      \
                                        int direction) {                                  \
    return __lockstep_transform(__func__, plan, CUFFT_##C##2##C, in, out, direction);     \
  }                                                                                       \
  inline cufftResult cufftExec##R##2##C(cufftHandle plan, Real* in, Complex* out) {       \
    return __lockstep_transform(__func__, plan, CUFFT_##R##2##C, in, out, CUFFT_FORWARD); \
  }                                                                                       \
  inline cufftResult cufftExec##C##2##R(cufftHandle plan, Complex* in, Real* out) {       \
    return __lockstep_transform(__func__, plan, CUFFT_##C##2##R, in, out, CUFFT_INVERSE); \
  }
LOCKSTEP_TRANSFORMS(R, C, cufftReal, cufftComplex)
LOCKSTEP_TRANSFORMS(D, Z, cufftDoubleReal, cufftDoubleComplex)
