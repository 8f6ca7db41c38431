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
inline int transposition(cublasOperation_t how) { return how == CUBLAS_OP_N ? 111 : 112; }

/// Loaded on first use, since it starts threads. Throws Unavailable if it is not installed.
const Library& open_blas();

/// Calls `cblas_PREFIXsNAME` for floats, and `cblas_PREFIXdNAME` for doubles.
template <class T, class Result = void, class... Arguments>
Result cblas(const std::string& prefix, const char* name, Arguments... arguments) {
  const std::string symbol = "cblas_" + prefix + (sizeof(T) == sizeof(float) ? 's' : 'd') + name;
  return open_blas().function<Result(Arguments...)>(symbol.c_str())(arguments...);
}

std::size_t bytes_of(cudaDataType type);
double load(const void* data, cudaDataType type, std::size_t index = 0);
void store(void* data, cudaDataType type, std::size_t index, double value);

/// One product, whose operands have been checked.
void multiply(const __lockstep_product& one, double alpha, double beta);

struct Context {
  cudaStream_t stream = nullptr;
  bool has_scalars_on_device = false;
};

/// Alpha or beta: read at the call if it is the host's, and when the work runs if not.
struct Factor {
  const void* on_device = nullptr;
  cudaDataType type = CUDA_R_32F;
  double known = 0;

  [[nodiscard]] double value() const {
    return on_device != nullptr ? load(on_device, type) : known;
  }
  /// What it multiplies is then not read.
  [[nodiscard]] bool is_zero() const { return on_device == nullptr && known == 0; }
  /// How the call uses an output that this multiplies.
  [[nodiscard]] Operand::Use use() const {
    return on_device != nullptr || known == 0 ? Operand::kOut : Operand::kInOut;
  }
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
