#pragma once

#include <cublas_api.h>

#include "cudart/runtime/library_call.hpp"
#include "support/library.hpp"

// What cuBLAS's functions have in common. OpenBLAS does their arithmetic.

namespace lockstep::cudart::blas {

inline constexpr Statuses<cublasStatus_t> kStatuses{
    CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_INVALID_VALUE,
    CUBLAS_STATUS_EXECUTION_FAILED};

// The numbers of the CBLAS interface.
inline constexpr int kColumnMajor = 102;
inline int cblas_number(cublasOperation_t how) { return 111 + how; }
inline int cblas_number(cublasFillMode_t fill) { return 122 - fill; }
inline int cblas_number(cublasDiagType_t diagonal) { return 131 + diagonal; }
inline int cblas_number(cublasSideMode_t side) { return 141 + side; }

/// Loaded on first use, since it starts threads. Throws Unavailable if it is not installed.
const Library& open_blas();

template <class T>
inline constexpr bool kIsComplex = !std::is_floating_point_v<T>;
template <class T>
inline constexpr cudaDataType kTypeOf =
    !kIsComplex<T> ? (sizeof(T) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F)
                   : (sizeof(T) == sizeof(cuComplex) ? CUDA_C_32F : CUDA_C_64F);

/// CBLAS has its own numbers for choices, and takes a complex factor by its address.
template <class Argument>
auto for_cblas(const Argument& argument) {
  if constexpr (std::is_enum_v<Argument>) {
    return cblas_number(argument);
  } else if constexpr (std::is_class_v<Argument>) {
    return &argument;
  } else {
    return argument;
  }
}

/// Calls `cblas_PREFIXsNAME` for floats, and likewise for the other three types.
template <class T, class Result = void, class... Arguments>
Result cblas(const std::string& prefix, const std::string& name, const Arguments&... arguments) {
  const bool is_single = kTypeOf<T> == CUDA_R_32F || kTypeOf<T> == CUDA_C_32F;
  const char* letters = kIsComplex<T> ? "cz" : "sd";
  const std::string symbol = "cblas_" + prefix + letters[is_single ? 0 : 1] + name;
  return open_blas().function<Result(decltype(for_cblas(arguments))...)>(symbol.c_str())(
      for_cblas(arguments)...);
}

std::size_t bytes_of(cudaDataType type);
/// Refuses the present call unless `load` and `store` take this type.
void require_real(Runtime& runtime, cudaDataType type);
double load(const void* data, cudaDataType type, std::size_t index = 0);
void store(void* data, cudaDataType type, std::size_t index, double value);
/// Takes the two complex types too.
cuDoubleComplex load_factor(const void* data, cudaDataType type);

struct Context {
  cudaStream_t stream = nullptr;
  bool has_scalars_on_device = false;
};

/// Alpha or beta: read at the call if it is the host's, and when the work runs if not.
struct Factor {
  const void* on_device = nullptr;
  cudaDataType type = CUDA_R_32F;
  cuDoubleComplex known{};

  template <class T>
  [[nodiscard]] T as() const {
    const cuDoubleComplex value = on_device != nullptr ? load_factor(on_device, type) : known;
    if constexpr (kIsComplex<T>) {
      return static_cast<T>(value);
    } else {
      return static_cast<T>(value.real());
    }
  }
  /// What it multiplies is then not read.
  [[nodiscard]] bool is_zero() const { return on_device == nullptr && known == 0.0; }
  /// How the call uses an output that this multiplies.
  [[nodiscard]] Operand::Use use() const {
    return on_device != nullptr || known == 0.0 ? Operand::kOut : Operand::kInOut;
  }
};

/// One product, whose operands have been checked.
void multiply(const __lockstep_product& one, const Factor& alpha, const Factor& beta);

/// The half of a square matrix that a routine uses.
struct Triangle {
  cublasFillMode_t fill = CUBLAS_FILL_MODE_LOWER;
  cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT;
};

/// Gathers one call's operands, and refuses those that are wrong.
class Call {
 public:
  Call(Runtime& owner, Context& settings) : runtime(owner), context(settings) {}

  Factor factor(const char* name, const void* pointer, cudaDataType type);
  void vector(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
              int n, int step);
  /// Of `rows` x `columns` once `how` has been applied.
  void matrix(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
              cublasOperation_t how, int rows, int columns, int leading);
  void triangle(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
                Triangle half, int n, int leading);
  void issue(const std::function<void()>& compute);
  /// A result for the host makes the call wait.
  void issue_with_result(void* result, std::size_t bytes, const std::function<void()>& compute);

  Runtime& runtime;
  Context& context;

 private:
  std::vector<Operand> operands_;
};

cublasStatus_t call(const char* name, cublasHandle_t handle,
                    const std::function<void(Call&)>& body);

}  // namespace lockstep::cudart::blas
