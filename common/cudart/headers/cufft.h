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

inline cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* sizes, int* in_sizes,
                                 int in_step, int in_distance, int* out_sizes, int out_step,
                                 int out_distance, cufftType type, int count) {
  size_t work_bytes;
  if (const cufftResult failure = cufftCreate(plan)) return failure;
  return cufftMakePlanMany(*plan, rank, sizes, in_sizes, in_step, in_distance, out_sizes, out_step,
                           out_distance, type, count, &work_bytes);
}
#define LOCKSTEP_PLANS(rank, count, sizes, ...)                                                  \
  inline cufftResult cufftPlan##rank##d(cufftHandle* plan, __VA_ARGS__) {                        \
    int all[] = {LOCKSTEP_SIZES sizes};                                                          \
    return cufftPlanMany(plan, rank, all, nullptr, 1, 0, nullptr, 1, 0, type, count);            \
  }                                                                                              \
  inline cufftResult cufftMakePlan##rank##d(cufftHandle plan, __VA_ARGS__, size_t* work_bytes) { \
    int all[] = {LOCKSTEP_SIZES sizes};                                                          \
    return cufftMakePlanMany(plan, rank, all, nullptr, 1, 0, nullptr, 1, 0, type, count,         \
                             work_bytes);                                                        \
  }
#define LOCKSTEP_SIZES(...) __VA_ARGS__
LOCKSTEP_PLANS(1, count, (n), int n, cufftType type, int count)
LOCKSTEP_PLANS(2, 1, (rows, columns), int rows, int columns, cufftType type)
LOCKSTEP_PLANS(3, 1, (planes, rows, columns), int planes, int rows, int columns, cufftType type)

// The emulator's transforms need no work area.
inline cufftResult cufftSetAutoAllocation(cufftHandle plan, int) {
  size_t work_bytes;
  return cufftGetSize(plan, &work_bytes);
}
inline cufftResult cufftSetWorkArea(cufftHandle plan, void*) {
  return cufftSetAutoAllocation(plan, 0);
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
