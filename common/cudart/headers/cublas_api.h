// The everyday calls of cuBLAS. The runtime itself includes this too.
#pragma once
#ifdef LOCKSTEP_IN_RUNTIME
#include <complex>
using cuComplex = std::complex<float>;
using cuDoubleComplex = std::complex<double>;
#else
#include <cuComplex.h>
#include <cuda_runtime.h>
#endif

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
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99 };
enum cublasComputeType_t { CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
                           CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77 };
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

// Each routine's type, its name, the runtime's function for it, its parameters, and what that function gets.
#define LOCKSTEP_UNPACK(...) __VA_ARGS__
#define LOCKSTEP_DOT(X, T, S, name) \
  X(T, S##name, dot, (int n, const T* x, int incx, const T* y, int incy, T* result), (#name, n, x, incx, y, incy, result))
#define LOCKSTEP_ANY_ROUTINES(X, T, Real, S, s, Norm) \
  X(T, S##axpy, axpy, (int n, const T* alpha, const T* x, int incx, T* y, int incy), (n, alpha, x, incx, y, incy)) \
  X(T, S##scal, scal, (int n, const T* alpha, T* x, int incx), (n, alpha, x, incx)) \
  X(T, S##copy, copy, (int n, const T* x, int incx, T* y, int incy), (n, x, incx, y, incy)) \
  X(T, S##swap, exchange, (int n, T* x, int incx, T* y, int incy), (n, x, incx, y, incy)) \
  X(T, Norm##nrm2, norm, (int n, const T* x, int incx, Real* result), ("nrm2", n, x, incx, result)) \
  X(T, Norm##asum, norm, (int n, const T* x, int incx, Real* result), ("asum", n, x, incx, result)) \
  X(T, I##s##amax, extreme, (int n, const T* x, int incx, int* result), ("amax", n, x, incx, result)) \
  X(T, I##s##amin, extreme, (int n, const T* x, int incx, int* result), ("amin", n, x, incx, result)) \
  X(T, S##gemv, gemv, (cublasOperation_t a_is, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy), \
    (a_is, m, n, alpha, a, lda, x, incx, beta, y, incy)) \
  X(T, S##trmv, triangle_and_vector, (cublasFillMode_t fill, cublasOperation_t a_is, cublasDiagType_t diagonal, int n, const T* a, int lda, T* x, int incx), \
    ("trmv", {fill, diagonal}, a_is, n, a, lda, x, incx)) \
  X(T, S##trsv, triangle_and_vector, (cublasFillMode_t fill, cublasOperation_t a_is, cublasDiagType_t diagonal, int n, const T* a, int lda, T* x, int incx), \
    ("trsv", {fill, diagonal}, a_is, n, a, lda, x, incx)) \
  X(T, S##geam, geam, (cublasOperation_t a_is, cublasOperation_t b_is, int m, int n, const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc), \
    (a_is, b_is, m, n, alpha, a, lda, beta, b, ldb, c, ldc)) \
  X(T, S##symm, symm, (cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), \
    (side, {fill}, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
  X(T, S##syrk, syrk, (cublasFillMode_t fill, cublasOperation_t a_is, int n, int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc), \
    ({fill}, a_is, n, k, alpha, a, lda, beta, c, ldc)) \
  X(T, S##trsm, triangle_and_matrix, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t a_is, cublasDiagType_t diagonal, int m, int n, \
                                      const T* alpha, const T* a, int lda, T* b, int ldb), \
    ("trsm", side, {fill, diagonal}, a_is, m, n, alpha, a, lda, b, ldb, b, ldb)) \
  X(T, S##trmm, triangle_and_matrix, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t a_is, cublasDiagType_t diagonal, int m, int n, \
                                      const T* alpha, const T* a, int lda, const T* b, int ldb, T* c, int ldc), \
    ("trmm", side, {fill, diagonal}, a_is, m, n, alpha, a, lda, b, ldb, c, ldc))
#define LOCKSTEP_REAL_ROUTINES(X, T, S, s) \
  LOCKSTEP_ANY_ROUTINES(X, T, T, S, s, S) LOCKSTEP_DOT(X, T, S, dot) \
  X(T, S##ger, ger, (int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), (m, n, alpha, x, incx, y, incy, a, lda)) \
  X(T, S##symv, symv, (cublasFillMode_t fill, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy), \
    ({fill}, n, alpha, a, lda, x, incx, beta, y, incy))
#define LOCKSTEP_COMPLEX_ROUTINES(X, T, Real, S, s, Norm) \
  LOCKSTEP_ANY_ROUTINES(X, T, Real, S, s, Norm) LOCKSTEP_DOT(X, T, S, dotu) LOCKSTEP_DOT(X, T, S, dotc)
#define LOCKSTEP_CUBLAS_ROUTINES(X) \
  LOCKSTEP_REAL_ROUTINES(X, float, S, s) LOCKSTEP_REAL_ROUTINES(X, double, D, d) \
  LOCKSTEP_COMPLEX_ROUTINES(X, cuComplex, float, C, c, Sc) LOCKSTEP_COMPLEX_ROUTINES(X, cuDoubleComplex, double, Z, z, Dz)

extern "C" {
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading,
                                    cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading,
                                    cudaStream_t stream);
cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void* from, int from_step, void* to, int to_step, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void* from, int from_step, void* to, int to_step, cudaStream_t stream);
cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading);
cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* from, int from_leading, void* to, int to_leading);
cublasStatus_t cublasSetVector(int n, int element_bytes, const void* from, int from_step, void* to, int to_step);
cublasStatus_t cublasGetVector(int n, int element_bytes, const void* from, int from_step, void* to, int to_step);
const char* cublasGetStatusName(cublasStatus_t status);
cublasStatus_t __lockstep_multiply(const char* name, cublasHandle_t handle, const __lockstep_product* product);
#define LOCKSTEP_DECLARE_ROUTINE(T, name, routine, parameters, arguments) \
  cublasStatus_t cublas##name(cublasHandle_t handle, LOCKSTEP_UNPACK parameters);
LOCKSTEP_CUBLAS_ROUTINES(LOCKSTEP_DECLARE_ROUTINE)
}
// clang-format on
// NOLINTEND
