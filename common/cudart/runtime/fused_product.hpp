#pragma once

#include <cublas_lt_api.h>

#include "cudart/runtime/blas.hpp"

// cuBLASLt's D = epilogue(alpha A B + beta C). Each field has the type of the attribute that sets
// it.

namespace lockstep::cudart::blas {

struct Layout {
  cudaDataType type = CUDA_R_32F;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::int64_t leading = 0;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  std::int32_t batch = 1;
  std::int64_t stride = 0;
};

struct Description {
  cudaDataType scale_type = CUDA_R_32F;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t a_is = CUBLAS_OP_N;
  cublasOperation_t b_is = CUBLAS_OP_N;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
  std::int64_t bias_stride = 0;
  /// Below 0 for that of D.
  std::int32_t bias_type = -1;
  /// What goes into GELU: kept by the forward pass, and read by the backward one.
  const void* auxiliary = nullptr;
  std::int64_t auxiliary_leading = 0;
  std::int64_t auxiliary_stride = 0;
};

struct LaidOut {
  const void* data = nullptr;
  Layout layout;
};

struct FusedProduct {
  Description description;
  LaidOut a, b, c, d;
};

/// Refuses the present call unless the layouts fit each other and the epilogue.
void require_consistent(Runtime& runtime, const FusedProduct& product);
void issue_fused_products(Call& call, const FusedProduct& batch, const void* alpha,
                          const void* beta);

}  // namespace lockstep::cudart::blas
