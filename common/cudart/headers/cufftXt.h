// cuFFT's plans by data type, for one device.
#pragma once
#pragma clang system_header
#include <cufft.h>

inline cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* sizes,
                                       long long* in_sizes, long long in_step,
                                       long long in_distance, cudaDataType in_type,
                                       long long* out_sizes, long long out_step,
                                       long long out_distance, cudaDataType out_type,
                                       long long count, size_t* work_bytes,
                                       cudaDataType /*execution_type*/) {
  const auto is = [&](cudaDataType from, cudaDataType to) {
    return in_type == from && out_type == to;
  };
  // Any other pair of types gives 0, which the runtime refuses by name.
  const int type = is(CUDA_C_32F, CUDA_C_32F) * CUFFT_C2C + is(CUDA_R_32F, CUDA_C_32F) * CUFFT_R2C +
                   is(CUDA_C_32F, CUDA_R_32F) * CUFFT_C2R + is(CUDA_C_64F, CUDA_C_64F) * CUFFT_Z2Z +
                   is(CUDA_R_64F, CUDA_C_64F) * CUFFT_D2Z + is(CUDA_C_64F, CUDA_R_64F) * CUFFT_Z2D;
  int narrow[3][3] = {};
  const auto narrowed = [&](const long long* wide, int* room) {
    for (int i = 0; wide != nullptr && i < rank && i < 3; ++i) room[i] = wide[i];
    return wide != nullptr ? room : nullptr;
  };
  return cufftMakePlanMany(plan, rank, narrowed(sizes, narrow[0]), narrowed(in_sizes, narrow[1]),
                           in_step, in_distance, narrowed(out_sizes, narrow[2]), out_step,
                           out_distance, (cufftType)type, count, work_bytes);
}

inline cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return __lockstep_transform(__func__, plan, __lockstep_as_planned, in, out, direction);
}
