#include "cudart/runtime/blas.hpp"

#include <fmt/core.h>

#include "compute/scalar.hpp"
#include "cudart/runtime/copies.hpp"
#include "support/errors.hpp"

namespace lockstep::cudart::blas {
namespace {

Handles<cublasHandle_t, Context> contexts("cublasCreate");

ScalarType short_float_of(cudaDataType type) {
  return type == CUDA_R_16F ? ScalarType::f16 : ScalarType::bf16;
}

cublasStatus_t copy_columns(const char* name, cudaMemcpyKind kind, int rows, int columns,
                            int element_bytes, const void* from, int from_leading, void* to,
                            int to_leading, std::optional<cudaStream_t> stream = {}) {
  return kStatuses.call(name, [&](Runtime& runtime) {
    if (std::min({rows, columns, element_bytes - 1, from_leading - 1, to_leading - 1}) < 0)
      runtime.refuse_argument(cudaErrorInvalidValue, "a negative size, or a step below 1",
                              "Check the order of its arguments.");
    const auto bytes = [&](int count) { return static_cast<std::size_t>(count) * element_bytes; };
    issue_copy(runtime, {to, bytes(to_leading)}, {from, bytes(from_leading)},
               {bytes(rows), static_cast<std::size_t>(columns)}, kind, stream);
  });
}

cublasStatus_t copy_vector(const char* name, cudaMemcpyKind kind, int n, int element_bytes,
                           const void* from, int from_step, void* to, int to_step,
                           std::optional<cudaStream_t> stream = {}) {
  return from_step == 1 && to_step == 1 && n > 0
             ? copy_columns(name, kind, n, 1, element_bytes, from, n, to, n, stream)
             : copy_columns(name, kind, 1, n, element_bytes, from, from_step, to, to_step, stream);
}

}  // namespace

const Library& open_blas() {
  static const auto* const library = new Library("libopenblas.so.0");
  if (*library) return *library;
  throw Unavailable(
      "the emulator's cuBLAS needs OpenBLAS. Install it with: sudo apt-get install libopenblas0");
}

std::size_t bytes_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return sizeof(std::int8_t);
    case CUDA_R_16F:
    case CUDA_R_16BF: return sizeof(std::uint16_t);
    case CUDA_R_64F:
    case CUDA_C_32F: return sizeof(double);
    case CUDA_C_64F: return sizeof(cuDoubleComplex);
    default: return sizeof(float);
  }
}

void require_real(Runtime& runtime, cudaDataType type) {
  for (const cudaDataType known :
       {CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF, CUDA_R_8I, CUDA_R_32I}) {
    if (type == known) return;
  }
  runtime.refuse(
      cudaErrorNotSupported,
      {.kind = FindingKind::unsupported,
       .title = fmt::format("the emulator's {} does not have these types", runtime.function),
       .label = fmt::format("one of them is cudaDataType {}", static_cast<int>(type)),
       .cure = "docs/cuda-programs.md lists the types that it has."});
}

double load(const void* data, cudaDataType type, std::size_t index) {
  if (type == CUDA_R_64F) return static_cast<const double*>(data)[index];
  if (type == CUDA_R_32F) return static_cast<const float*>(data)[index];
  if (type == CUDA_R_32I) return static_cast<const std::int32_t*>(data)[index];
  if (type == CUDA_R_8I) return static_cast<const std::int8_t*>(data)[index];
  const Scalar stored{short_float_of(type), static_cast<const std::uint16_t*>(data)[index]};
  return stored.visit([](auto value) { return static_cast<double>(value); });
}

void store(void* data, cudaDataType type, std::size_t index, double value) {
  const auto single = static_cast<float>(value);
  switch (type) {
    case CUDA_R_64F: static_cast<double*>(data)[index] = value; break;
    case CUDA_R_32F: static_cast<float*>(data)[index] = single; break;
    case CUDA_R_32I:
      static_cast<std::int32_t*>(data)[index] = static_cast<std::int32_t>(std::llrint(value));
      break;
    case CUDA_R_8I:
      static_cast<std::int8_t*>(data)[index] =
          static_cast<std::int8_t>(std::clamp<long long>(std::llrint(value), INT8_MIN, INT8_MAX));
      break;
    default:
      static_cast<std::uint16_t*>(data)[index] =
          static_cast<std::uint16_t>(Scalar::short_float(short_float_of(type), single).bits);
  }
}

cuDoubleComplex load_factor(const void* data, cudaDataType type) {
  if (type == CUDA_C_32F) return *static_cast<const cuComplex*>(data);
  return type == CUDA_C_64F ? *static_cast<const cuDoubleComplex*>(data) : load(data, type);
}

Factor Call::factor(const char* name, const void* pointer, cudaDataType type) {
  if (context.has_scalars_on_device) {
    operands_.push_back({name, pointer, Operand::kIn, bytes_of(type)});
    return {pointer, type};
  }
  const Allocation* allocation = runtime.memory.around(pointer);
  if (pointer == nullptr || (allocation != nullptr && !allocation->is_on_both_sides())) {
    runtime.refuse_argument(
        cudaErrorInvalidValue, fmt::format("no host pointer for `{}`", name),
        "Pass the address of a host variable, or call cublasSetPointerMode first.");
  }
  return {.known = load_factor(pointer, type)};
}

void Call::vector(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
                  int n, int step) {
  if (n > 0) {
    operands_.push_back({name, data, use, element_bytes,
                         step == 0 ? 1 : static_cast<std::size_t>(n),
                         element_bytes * std::abs(step)});
  }
}

void Call::matrix(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
                  cublasOperation_t how, int rows, int columns, int leading) {
  if (how != CUBLAS_OP_N) std::swap(rows, columns);
  if (rows < 0 || columns < 0)
    runtime.refuse_argument(cudaErrorInvalidValue, "a negative size",
                            "Check the order of its arguments.");
  if (leading < std::max(rows, 1)) {
    runtime.refuse_argument(
        cudaErrorInvalidValue,
        fmt::format("a leading dimension of {} for `{}`, whose columns have {} elements", leading,
                    name, rows),
        "cuBLAS stores a matrix column by column. For matrices stored row by row, compute the "
        "transpose of the product: swap a with b, and m with n.");
  }
  operands_.push_back({name, data, use, element_bytes * rows, static_cast<std::size_t>(columns),
                       element_bytes * leading});
}

void Call::triangle(const char* name, const void* data, Operand::Use use, std::size_t element_bytes,
                    Triangle half, int n, int leading) {
  // That checks the sizes. The other half may be unset, or in use for something else.
  matrix(name, data, use, element_bytes, CUBLAS_OP_N, n, n, leading);
  operands_.pop_back();
  const int left_out = half.diagonal == CUBLAS_DIAG_UNIT ? 1 : 0;
  for (std::int64_t column = 0; column < n; ++column) {
    const bool is_upper = half.fill == CUBLAS_FILL_MODE_UPPER;
    const std::int64_t first = is_upper ? 0 : column + left_out;
    const std::int64_t end = is_upper ? column + 1 - left_out : n;
    operands_.push_back(
        {name, static_cast<const std::byte*>(data) + (((column * leading) + first) * element_bytes),
         use, (end - first) * element_bytes});
  }
}

void Call::issue(const std::function<void()>& compute) {
  issue_library_call(runtime, context.stream, std::exchange(operands_, {}), compute);
}

void Call::issue_with_result(void* result, std::size_t bytes,
                             const std::function<void()>& compute) {
  if (context.has_scalars_on_device) {
    operands_.push_back({"result", result, Operand::kOut, bytes});
    issue(compute);
    return;
  }
  const Allocation* allocation = runtime.memory.around(result);
  if (result == nullptr || (allocation != nullptr && !allocation->is_on_both_sides())) {
    runtime.refuse_argument(
        cudaErrorInvalidValue, "no host pointer for its result",
        "Pass the address of a host variable, or call cublasSetPointerMode first.");
  }
  const std::size_t stream = runtime.stream(context.stream);
  issue(compute);
  runtime.scheduler.wait(runtime.scheduler.tail(stream));
}

cublasStatus_t call(const char* name, cublasHandle_t handle,
                    const std::function<void(Call&)>& body) {
  return kStatuses.call(name, [&](Runtime& runtime) {
    Call gathered(runtime, contexts.of(runtime, handle));
    body(gathered);
  });
}

}  // namespace lockstep::cudart::blas

using namespace lockstep::cudart;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return blas::kStatuses.create(__func__, blas::contexts, handle, {});
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return blas::kStatuses.call(__func__, [&](Runtime& runtime) {
    blas::contexts.erase(runtime, handle);
    runtime.scheduler.wait_for_everything();
  });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas::call(__func__, handle, [&](blas::Call& call) { call.context.stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas::call(__func__, handle,
                    [&](blas::Call& call) { call.runtime.result(stream) = call.context.stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas::call(__func__, handle, [&](blas::Call& call) {
    call.context.has_scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
  });
}

// A mode only allows less precision, and never asks for it.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t /*mode*/) {
  return blas::call(__func__, handle, [](blas::Call& /*call*/) {});
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return blas::call(__func__, handle, [](blas::Call& /*call*/) {});
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* from,
                               int from_leading, void* to, int to_leading) {
  return blas::copy_columns(__func__, cudaMemcpyHostToDevice, rows, columns, element_bytes, from,
                            from_leading, to, to_leading);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* from,
                               int from_leading, void* to, int to_leading) {
  return blas::copy_columns(__func__, cudaMemcpyDeviceToHost, rows, columns, element_bytes, from,
                            from_leading, to, to_leading);
}

cublasStatus_t cublasSetVector(int n, int element_bytes, const void* from, int from_step, void* to,
                               int to_step) {
  return blas::copy_vector(__func__, cudaMemcpyHostToDevice, n, element_bytes, from, from_step, to,
                           to_step);
}

cublasStatus_t cublasGetVector(int n, int element_bytes, const void* from, int from_step, void* to,
                               int to_step) {
  return blas::copy_vector(__func__, cudaMemcpyDeviceToHost, n, element_bytes, from, from_step, to,
                           to_step);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void* from,
                                    int from_leading, void* to, int to_leading,
                                    cudaStream_t stream) {
  return blas::copy_columns(__func__, cudaMemcpyHostToDevice, rows, columns, element_bytes, from,
                            from_leading, to, to_leading, stream);
}

cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void* from, int from_step,
                                    void* to, int to_step, cudaStream_t stream) {
  return blas::copy_vector(__func__, cudaMemcpyHostToDevice, n, element_bytes, from, from_step, to,
                           to_step, stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void* from,
                                    int from_leading, void* to, int to_leading,
                                    cudaStream_t stream) {
  return blas::copy_columns(__func__, cudaMemcpyDeviceToHost, rows, columns, element_bytes, from,
                            from_leading, to, to_leading, stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void* from, int from_step,
                                    void* to, int to_step, cudaStream_t stream) {
  return blas::copy_vector(__func__, cudaMemcpyDeviceToHost, n, element_bytes, from, from_step, to,
                           to_step, stream);
}

const char* cublasGetStatusName(cublasStatus_t status) {
#define LOCKSTEP_CUBLAS_NAME(name, number) \
  case number: return "CUBLAS_STATUS_" #name;
  switch (status) { LOCKSTEP_CUBLAS_STATUSES(LOCKSTEP_CUBLAS_NAME) }
  return "an unknown status";
}
