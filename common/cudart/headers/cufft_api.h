// cuFFT's plans. The runtime itself includes this too.
#pragma once
#include "cuda_types.h"

// NOLINTBEGIN: cuFFT fixes the shape of all this.
// clang-format off
#define _CUFFT_H_
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
enum cufftResult {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE };
enum cufftType { __lockstep_as_planned, CUFFT_R2C = 0x2A, CUFFT_C2R = 0x2C, CUFFT_C2C = 0x29, CUFFT_D2Z = 0x6A, CUFFT_Z2D = 0x6C, CUFFT_Z2Z = 0x69 };
typedef cufftResult cufftResult_t;
typedef cufftType cufftType_t;
typedef int cufftHandle;

extern "C" {
cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* sizes, int* in_sizes, int in_step, int in_distance,
                              int* out_sizes, int out_step, int out_distance, cufftType type, int count, size_t* work_bytes);
cufftResult cufftGetSize(cufftHandle plan, size_t* work_bytes);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult __lockstep_transform(const char* name, cufftHandle plan, cufftType type, void* in, void* out, int direction);
}
// clang-format on
// NOLINTEND
