// cuBLASLt's descriptors.

#include <fmt/core.h>

#include <variant>

#include "cudart/runtime/fused_product.hpp"

namespace lockstep::cudart::blas {
namespace {

Handles<cublasLtMatrixLayout_t, Layout> layouts("cublasLtMatrixLayoutCreate");
Handles<cublasLtMatmulDesc_t, Description> descriptions("cublasLtMatmulDescCreate");
// They only steer the choice of an algorithm, and there is one.
Handles<cublasLtMatmulPreference_t, std::monostate> preferences("cublasLtMatmulPreferenceCreate");

/// An attribute's value, as the program gives it.
struct GivenValue {
  Runtime& runtime;
  const void* address;
  std::size_t bytes;

  template <class T>
  void copy_to(T& field) const {
    if (address == nullptr || bytes != sizeof(T)) {
      runtime.refuse_argument(
          cudaErrorInvalidValue,
          address == nullptr
              ? "a null pointer for the value"
              : fmt::format("{} bytes for an attribute that has {}", bytes, sizeof(T)),
          "Pass the address and the size of a variable that has the attribute's type.");
    }
    field = *static_cast<const T*>(address);
  }
  [[noreturn]] void refuse_attribute() const {
    runtime.refuse_argument(cudaErrorInvalidValue, "an attribute that the emulator does not know",
                            "Give it by name. docs/cuda-programs.md lists what the emulator has.");
  }
};

void set_attribute(Layout& layout, cublasLtMatrixLayoutAttribute_t attribute,
                   const GivenValue& value) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: value.copy_to(layout.type); break;
    case CUBLASLT_MATRIX_LAYOUT_ORDER: value.copy_to(layout.order); break;
    case CUBLASLT_MATRIX_LAYOUT_ROWS: value.copy_to(layout.rows); break;
    case CUBLASLT_MATRIX_LAYOUT_COLS: value.copy_to(layout.columns); break;
    case CUBLASLT_MATRIX_LAYOUT_LD: value.copy_to(layout.leading); break;
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: value.copy_to(layout.batch); break;
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: value.copy_to(layout.stride); break;
    default: value.refuse_attribute();
  }
}

void set_attribute(Description& product, cublasLtMatmulDescAttributes_t attribute,
                   const GivenValue& value) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: value.copy_to(product.scale_type); break;
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: value.copy_to(product.pointer_mode); break;
    case CUBLASLT_MATMUL_DESC_TRANSA: value.copy_to(product.a_is); break;
    case CUBLASLT_MATMUL_DESC_TRANSB: value.copy_to(product.b_is); break;
    case CUBLASLT_MATMUL_DESC_EPILOGUE: value.copy_to(product.epilogue); break;
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: value.copy_to(product.bias); break;
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: value.copy_to(product.bias_stride); break;
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: value.copy_to(product.bias_type); break;
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: value.copy_to(product.auxiliary); break;
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: value.copy_to(product.auxiliary_leading); break;
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE:
      value.copy_to(product.auxiliary_stride);
      break;
    default: value.refuse_attribute();
  }
}

}  // namespace
}  // namespace lockstep::cudart::blas

using namespace lockstep::cudart;

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          unsigned long rows, unsigned long columns, long leading) {
  return blas::kStatuses.create(__func__, blas::layouts, layout,
                                blas::Layout{type, rows, columns, leading});
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
  return blas::kStatuses.call(__func__, [&](Runtime& runtime) {
    blas::set_attribute(blas::layouts.of(runtime, layout), attribute, {runtime, value, bytes});
  });
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return blas::kStatuses.destroy(__func__, blas::layouts, layout);
}

// A way to compute only allows less precision, and never asks for it.
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product,
                                        cublasComputeType_t /*compute*/, cudaDataType scale_type) {
  return blas::kStatuses.create(__func__, blas::descriptions, product,
                                blas::Description{scale_type});
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  return blas::kStatuses.call(__func__, [&](Runtime& runtime) {
    blas::set_attribute(blas::descriptions.of(runtime, product), attribute,
                        {runtime, value, bytes});
  });
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return blas::kStatuses.destroy(__func__, blas::descriptions, product);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return blas::kStatuses.create(__func__, blas::preferences, preference, std::monostate());
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(
    cublasLtMatmulPreference_t preference, cublasLtMatmulPreferenceAttributes_t /*attribute*/,
    const void* /*value*/, size_t /*bytes*/) {
  return blas::kStatuses.call(__func__,
                              [&](Runtime& runtime) { blas::preferences.of(runtime, preference); });
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return blas::kStatuses.destroy(__func__, blas::preferences, preference);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a_layout,
    cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout,
    cublasLtMatrixLayout_t d_layout, cublasLtMatmulPreference_t preference, int wanted,
    cublasLtMatmulHeuristicResult_t* results, int* found) {
  return blas::call(__func__, handle, [&](blas::Call& call) {
    Runtime& runtime = call.runtime;
    const auto laid_out = [&](cublasLtMatrixLayout_t layout) {
      return blas::LaidOut{nullptr, blas::layouts.of(runtime, layout)};
    };
    runtime.result(found) = 0;
    blas::preferences.of(runtime, preference);
    if (wanted < 1)
      runtime.refuse_argument(cudaErrorInvalidValue, "no room for a result",
                              "Ask for at least one.");
    blas::require_consistent(runtime, {blas::descriptions.of(runtime, product), laid_out(a_layout),
                                       laid_out(b_layout), laid_out(c_layout), laid_out(d_layout)});
    runtime.result(results) = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
  return blas::call(__func__, handle, [&](const blas::Call& of_handle) {
    Runtime& runtime = of_handle.runtime;
    const blas::FusedProduct batch{
        blas::descriptions.of(runtime, product),
        {a, blas::layouts.of(runtime, a_layout)},
        {b, blas::layouts.of(runtime, b_layout)},
        // With no C, its layout may be null too.
        {c, blas::layouts.of(runtime, c == nullptr ? d_layout : c_layout)},
        {d, blas::layouts.of(runtime, d_layout)}};
    blas::require_consistent(runtime, batch);
    // Unlike cuBLAS, it takes its stream and pointer mode from the call.
    blas::Context context{stream, batch.description.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE};
    blas::Call call(runtime, context);
    blas::issue_fused_products(call, batch, alpha, beta);
  });
}
