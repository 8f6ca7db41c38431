// cuBLAS's matrix product, in all its types and batches.

#include "cudart/runtime/blas.hpp"
#include "cudart/runtime/copies.hpp"

namespace lockstep::cudart::blas {
namespace {

using Matrix = __lockstep_product::Matrix;

/// A matrix as one of the four types of BLAS. Only a real one of another type is copied.
template <class T>
class Widened {
 public:
  Widened(const Matrix& matrix, cublasOperation_t how, int rows, int columns)
      : matrix_(matrix),
        rows_(how == CUBLAS_OP_N ? rows : columns),
        columns_(how == CUBLAS_OP_N ? columns : rows) {
    if (matrix.type == kTypeOf<T>) return;
    copy_.resize(std::max<std::size_t>(columns_, 1) * matrix.leading);
    for_each_index([&](std::size_t i) {
      copy_[i] = static_cast<decltype(std::real(T()))>(load(matrix.data, matrix.type, i));
    });
  }

  T* data() {
    return copy_.empty() ? static_cast<T*>(const_cast<void*>(matrix_.data)) : copy_.data();
  }
  void write_back() {
    if (!copy_.empty())
      for_each_index([&](std::size_t i) {
        store(const_cast<void*>(matrix_.data), matrix_.type, i, std::real(copy_[i]));
      });
  }

 private:
  template <class Visitor>
  void for_each_index(Visitor visitor) {
    for (std::size_t j = 0; j < columns_; ++j) {
      for (std::size_t i = 0; i < rows_; ++i) visitor((j * matrix_.leading) + i);
    }
  }

  Matrix matrix_;
  std::size_t rows_;
  std::size_t columns_;
  std::vector<T> copy_;
};

template <class T>
void multiply_as(const __lockstep_product& one, const Factor& alpha, const Factor& beta) {
  Widened<T> a(one.a, one.a_is, one.m, one.k);
  Widened<T> b(one.b, one.b_is, one.k, one.n);
  Widened<T> c(one.c, CUBLAS_OP_N, one.m, one.n);
  cblas<T>("", "gemm", kColumnMajor, one.a_is, one.b_is, one.m, one.n, one.k, alpha.as<T>(),
           a.data(), one.a.leading, b.data(), one.b.leading, beta.as<T>(), c.data(), one.c.leading);
  c.write_back();
}

/// Member `i` of a batch.
const void* member_of(Call& call, const Matrix& batch, bool is_list, int i) {
  if (!is_list) {
    return static_cast<const std::byte*>(batch.data) +
           (batch.stride * i * static_cast<std::int64_t>(bytes_of(batch.type)));
  }
  const void* const* entry = static_cast<const void* const*>(batch.data) + i;
  const Allocation* home = call.runtime.memory.around(batch.data);
  if (home == nullptr) {
    call.runtime.refuse_argument(cudaErrorInvalidValue, "a list of pointers that is in host memory",
                                 "The list itself must be copied to the device too.");
  }
  require_inside(call.runtime, *home, reinterpret_cast<const std::byte*>(entry), sizeof(void*),
                 "reads");
  return *entry;
}

void issue_products(Call& call, const __lockstep_product& batch) {
  const bool is_complex = batch.scalar_type == CUDA_C_32F || batch.scalar_type == CUDA_C_64F;
  const std::array types{batch.a.type, batch.b.type, batch.c.type, batch.scalar_type};
  if (!is_complex || std::ranges::count(types, batch.scalar_type) != std::ssize(types)) {
    for (const cudaDataType type : types) require_real(call.runtime, type);
  }
  if (batch.has_lists) {
    // Earlier work may have yet to write the lists.
    Scheduler& scheduler = call.runtime.scheduler;
    if (const WorkPointer last = scheduler.tail(call.runtime.stream(call.context.stream)))
      scheduler.run(*last);
  }
  for (int i = 0; i < batch.count; ++i) {
    __lockstep_product one = batch;
    for (Matrix* each : {&one.a, &one.b, &one.c})
      each->data = member_of(call, *each, batch.has_lists, i);
    const Factor alpha = call.factor("alpha", one.alpha, one.scalar_type);
    const Factor beta = call.factor("beta", one.beta, one.scalar_type);
    call.matrix("A", one.a.data, Operand::kIn, bytes_of(one.a.type), one.a_is, one.m, one.k,
                one.a.leading);
    call.matrix("B", one.b.data, Operand::kIn, bytes_of(one.b.type), one.b_is, one.k, one.n,
                one.b.leading);
    call.matrix("C", one.c.data, beta.use(), bytes_of(one.c.type), CUBLAS_OP_N, one.m, one.n,
                one.c.leading);
    call.issue([=] { multiply(one, alpha, beta); });
  }
}

}  // namespace

void multiply(const __lockstep_product& one, const Factor& alpha, const Factor& beta) {
  switch (one.scalar_type) {
    case CUDA_C_32F: multiply_as<cuComplex>(one, alpha, beta); break;
    case CUDA_C_64F: multiply_as<cuDoubleComplex>(one, alpha, beta); break;
    // Doubles hold sums of 8-bit products exactly.
    case CUDA_R_32I:
    case CUDA_R_64F: multiply_as<double>(one, alpha, beta); break;
    default: multiply_as<float>(one, alpha, beta);
  }
}

}  // namespace lockstep::cudart::blas

using namespace lockstep::cudart;

// NOLINTNEXTLINE(bugprone-reserved-identifier): it shares a namespace with the user's program.
cublasStatus_t __lockstep_multiply(const char* name, cublasHandle_t handle,
                                   const __lockstep_product* product) {
  return blas::call(name, handle, [&](blas::Call& call) { blas::issue_products(call, *product); });
}
