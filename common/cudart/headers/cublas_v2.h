// cuBLAS, with the many spellings of its matrix product.
#pragma once
#pragma clang system_header
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include "cublas_api.h"

inline const char* cublasGetStatusString(cublasStatus_t status) {
  return cublasGetStatusName(status);
}

// clang-format off
#define LOCKSTEP_PRODUCT cublasHandle_t handle, cublasOperation_t a_is, cublasOperation_t b_is, int m, int n, int k
#define LOCKSTEP_MULTIPLY(...) \
  const __lockstep_product product{a_is, b_is, m, n, k, __VA_ARGS__}; \
  return __lockstep_multiply(__func__, handle, &product)

#define LOCKSTEP_PRODUCTS(S, T, type) \
  inline cublasStatus_t cublas##S##gemm(LOCKSTEP_PRODUCT, const T* alpha, const T* a, int lda, const T* b, int ldb, \
                                        const T* beta, T* c, int ldc) { \
    LOCKSTEP_MULTIPLY(alpha, {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc}, type, 1); \
  } \
  inline cublasStatus_t cublas##S##gemmStridedBatched(LOCKSTEP_PRODUCT, const T* alpha, const T* a, int lda, long long a_stride, \
      const T* b, int ldb, long long b_stride, const T* beta, T* c, int ldc, long long c_stride, int count) { \
    LOCKSTEP_MULTIPLY(alpha, {a, type, lda, a_stride}, {b, type, ldb, b_stride}, beta, {c, type, ldc, c_stride}, type, count); \
  } \
  inline cublasStatus_t cublas##S##gemmBatched(LOCKSTEP_PRODUCT, const T* alpha, const T* const* a, int lda, const T* const* b, \
                                               int ldb, const T* beta, T* const* c, int ldc, int count) { \
    LOCKSTEP_MULTIPLY(alpha, {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc}, type, count, true); \
  }
LOCKSTEP_PRODUCTS(S, float, CUDA_R_32F)
LOCKSTEP_PRODUCTS(D, double, CUDA_R_64F)
LOCKSTEP_PRODUCTS(H, __half, CUDA_R_16F)
LOCKSTEP_PRODUCTS(C, cuComplex, CUDA_C_32F)
LOCKSTEP_PRODUCTS(Z, cuDoubleComplex, CUDA_C_64F)

/// The type of alpha and beta. Older programs give it in place of the way to compute.
inline cudaDataType __lockstep_scalars(cudaDataType type, cudaDataType) { return type; }
inline cudaDataType __lockstep_scalars(cublasComputeType_t type, cudaDataType c_type) {
  if (c_type == CUDA_C_32F || c_type == CUDA_C_64F) return c_type;
  if (type == CUBLAS_COMPUTE_32I) return CUDA_R_32I;
  return type == CUBLAS_COMPUTE_16F ? CUDA_R_16F : type == CUBLAS_COMPUTE_64F ? CUDA_R_64F : CUDA_R_32F;
}
template <class Compute>
cublasStatus_t cublasGemmEx(LOCKSTEP_PRODUCT, const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
    cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc, Compute compute, cublasGemmAlgo_t) {
  LOCKSTEP_MULTIPLY(alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, __lockstep_scalars(compute, c_type), 1);
}
template <class Compute>
cublasStatus_t cublasGemmStridedBatchedEx(LOCKSTEP_PRODUCT, const void* alpha, const void* a, cudaDataType a_type, int lda,
    long long a_stride, const void* b, cudaDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
    cudaDataType c_type, int ldc, long long c_stride, int count, Compute compute, cublasGemmAlgo_t) {
  LOCKSTEP_MULTIPLY(alpha, {a, a_type, lda, a_stride}, {b, b_type, ldb, b_stride}, beta, {c, c_type, ldc, c_stride},
                    __lockstep_scalars(compute, c_type), count);
}
template <class Compute>
cublasStatus_t cublasGemmBatchedEx(LOCKSTEP_PRODUCT, const void* alpha, const void* const* a, cudaDataType a_type, int lda,
    const void* const* b, cudaDataType b_type, int ldb, const void* beta, void* const* c, cudaDataType c_type, int ldc, int count,
    Compute compute, cublasGemmAlgo_t) {
  LOCKSTEP_MULTIPLY(alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, __lockstep_scalars(compute, c_type), count, true);
}
inline cublasStatus_t cublasSgemmEx(LOCKSTEP_PRODUCT, const float* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
    cudaDataType b_type, int ldb, const float* beta, void* c, cudaDataType c_type, int ldc) {
  LOCKSTEP_MULTIPLY(alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, CUDA_R_32F, 1);
}
// clang-format on
