// The everyday calls of cuBLAS, on real numbers. The runtime itself includes this too.
#pragma once
#include "cuda_types.h"

// NOLINTBEGIN: cuBLAS fixes the shape of all this.
// clang-format off
#define CUBLAS_API_H_
#define LOCKSTEP_CUBLAS_STATUSES(X) \
  X(SUCCESS, 0) X(NOT_INITIALIZED, 1) X(ALLOC_FAILED, 3) X(INVALID_VALUE, 7) X(ARCH_MISMATCH, 8) X(MAPPING_ERROR, 11) \
  X(EXECUTION_FAILED, 13) X(INTERNAL_ERROR, 14) X(NOT_SUPPORTED, 15) X(LICENSE_ERROR, 16)
#define LOCKSTEP_CUBLAS_STATUS(name, number) CUBLAS_STATUS_##name = number,
enum cublasStatus_t { LOCKSTEP_CUBLAS_STATUSES(LOCKSTEP_CUBLAS_STATUS) };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99 };
enum cublasComputeType_t { CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
                           CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77 };
typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

/// What every form of the matrix product comes to. A batch has strides, or else lists of pointers.
struct __lockstep_product {
  struct Matrix { const void* data; cudaDataType type; int leading; long long stride; };
  cublasOperation_t a_is, b_is;
  int m, n, k;
  const void* alpha;
  Matrix a, b;
  const void* beta;
  Matrix c;
  cudaDataType scalar_type;
  int count;
  bool has_lists;
};

#define LOCKSTEP_CUBLAS(S, s, T) \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy); \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx); \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy); \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result); \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result); \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result); \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result); \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t a_is, int m, int n, const T* alpha, const T* a, int lda, \
                                 const T* x, int incx, const T* beta, T* y, int incy); \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t a_is, cublasOperation_t b_is, int m, int n, const T* alpha, \
                                 const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc);
extern "C" {
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading);
cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading);
cublasStatus_t cublasSetVector(int n, int element_bytes, const void* from, int from_step, void* to, int to_step);
cublasStatus_t cublasGetVector(int n, int element_bytes, const void* from, int from_step, void* to, int to_step);
const char* cublasGetStatusName(cublasStatus_t status);
cublasStatus_t __lockstep_multiply(const char* name, cublasHandle_t handle, const __lockstep_product* product);
LOCKSTEP_CUBLAS(S, s, float)
LOCKSTEP_CUBLAS(D, d, double)
}
// clang-format on
// NOLINTEND
