// cuBLAS's arithmetic.

#include "cudart/runtime/blas.hpp"
#include "cudart/runtime/copies.hpp"

namespace lockstep::cudart::blas {
namespace {

template <class T>
constexpr cudaDataType kType = sizeof(T) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;

template <class T>
struct Routines {
  static void axpy(Call& call, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
    const Factor a = call.factor("alpha", alpha, kType<T>);
    call.vector("x", x, Operand::kIn, sizeof(T), n, incx);
    call.vector("y", y, Operand::kInOut, sizeof(T), n, incy);
    call.issue([=] { cblas<T>("", "axpy", n, static_cast<T>(a.value()), x, incx, y, incy); });
  }

  static void scal(Call& call, int n, const T* alpha, T* x, int incx) {
    const Factor a = call.factor("alpha", alpha, kType<T>);
    call.vector("x", x, a.use(), sizeof(T), n, incx);
    call.issue([=] { cblas<T>("", "scal", n, static_cast<T>(a.value()), x, incx); });
  }

  static void copy(Call& call, int n, const T* x, int incx, T* y, int incy) {
    call.vector("x", x, Operand::kIn, sizeof(T), n, incx);
    call.vector("y", y, Operand::kOut, sizeof(T), n, incy);
    call.issue([=] { cblas<T>("", "copy", n, x, incx, y, incy); });
  }

  static void dot(Call& call, int n, const T* x, int incx, const T* y, int incy, T* result) {
    call.vector("x", x, Operand::kIn, sizeof(T), n, incx);
    call.vector("y", y, Operand::kIn, sizeof(T), n, incy);
    call.issue_with_result(result, sizeof(T),
                           [=] { *result = cblas<T, T>("", "dot", n, x, incx, y, incy); });
  }

  static void norm(Call& call, const char* name, int n, const T* x, int incx, T* result) {
    call.vector("x", x, Operand::kIn, sizeof(T), n, incx);
    call.issue_with_result(result, sizeof(T), [=] { *result = cblas<T, T>("", name, n, x, incx); });
  }

  static void amax(Call& call, int n, const T* x, int incx, int* result) {
    call.vector("x", x, Operand::kIn, sizeof(T), n, incx);
    // cuBLAS counts from 1, as Fortran does.
    call.issue_with_result(result, sizeof(int), [=] {
      *result = n > 0 && incx > 0
                    ? 1 + static_cast<int>(cblas<T, std::size_t>("i", "amax", n, x, incx))
                    : 0;
    });
  }

  static void gemv(Call& call, cublasOperation_t a_is, int m, int n, const T* alpha, const T* a,
                   int lda, const T* x, int incx, const T* beta, T* y, int incy) {
    const Factor scale = call.factor("alpha", alpha, kType<T>);
    const Factor keep = call.factor("beta", beta, kType<T>);
    if (incx == 0 || incy == 0)
      call.runtime.refuse_argument(cudaErrorInvalidValue, "a step of 0",
                                   "Give 1 for a plain array.");
    call.matrix("A", a, Operand::kIn, sizeof(T), CUBLAS_OP_N, m, n, lda);
    call.vector("x", x, Operand::kIn, sizeof(T), a_is == CUBLAS_OP_N ? n : m, incx);
    call.vector("y", y, keep.use(), sizeof(T), a_is == CUBLAS_OP_N ? m : n, incy);
    call.issue([=] {
      cblas<T>("", "gemv", kColumnMajor, transposition(a_is), m, n, static_cast<T>(scale.value()),
               a, lda, x, incx, static_cast<T>(keep.value()), y, incy);
    });
  }

  static void geam(Call& call, cublasOperation_t a_is, cublasOperation_t b_is, int m, int n,
                   const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c,
                   int ldc) {
    const Factor of_a = call.factor("alpha", alpha, kType<T>);
    const Factor of_b = call.factor("beta", beta, kType<T>);
    if ((a == c && a_is != CUBLAS_OP_N && !of_a.is_zero()) ||
        (b == c && b_is != CUBLAS_OP_N && !of_b.is_zero()))
      call.runtime.refuse_argument(cudaErrorInvalidValue, "a transpose in place",
                                   "Give `C` memory of its own.");
    if (!of_a.is_zero()) call.matrix("A", a, Operand::kIn, sizeof(T), a_is, m, n, lda);
    if (!of_b.is_zero()) call.matrix("B", b, Operand::kIn, sizeof(T), b_is, m, n, ldb);
    call.matrix("C", c, Operand::kOut, sizeof(T), CUBLAS_OP_N, m, n, ldc);
    call.issue([=] {
      const auto term = [](T factor, const T* matrix, cublasOperation_t how, int leading,
                           std::int64_t i, std::int64_t j) {
        if (factor == 0) return factor;
        return factor * matrix[how == CUBLAS_OP_N ? (j * leading) + i : (i * leading) + j];
      };
      const auto first = static_cast<T>(of_a.value());
      const auto second = static_cast<T>(of_b.value());
      for (std::int64_t j = 0; j < n; ++j) {
        for (std::int64_t i = 0; i < m; ++i)
          c[(j * ldc) + i] = term(first, a, a_is, lda, i, j) + term(second, b, b_is, ldb, i, j);
      }
    });
  }
};

using Matrix = __lockstep_product::Matrix;

/// A matrix of any type as floats or doubles, which it copies only if it has to.
template <class T>
class Widened {
 public:
  Widened(const Matrix& matrix, cublasOperation_t how, int rows, int columns)
      : matrix_(matrix),
        rows_(how == CUBLAS_OP_N ? rows : columns),
        columns_(how == CUBLAS_OP_N ? columns : rows) {
    if (matrix.type == kType<T>) return;
    copy_.resize(std::max<std::size_t>(columns_, 1) * matrix.leading);
    for_each_index(
        [&](std::size_t i) { copy_[i] = static_cast<T>(load(matrix.data, matrix.type, i)); });
  }

  T* data() {
    return copy_.empty() ? static_cast<T*>(const_cast<void*>(matrix_.data)) : copy_.data();
  }
  void write_back() {
    if (!copy_.empty())
      for_each_index([&](std::size_t i) {
        store(const_cast<void*>(matrix_.data), matrix_.type, i, copy_[i]);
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
void multiply_as(const __lockstep_product& one, double alpha, double beta) {
  Widened<T> a(one.a, one.a_is, one.m, one.k);
  Widened<T> b(one.b, one.b_is, one.k, one.n);
  Widened<T> c(one.c, CUBLAS_OP_N, one.m, one.n);
  cblas<T>("", "gemm", kColumnMajor, transposition(one.a_is), transposition(one.b_is), one.m, one.n,
           one.k, static_cast<T>(alpha), a.data(), one.a.leading, b.data(), one.b.leading,
           static_cast<T>(beta), c.data(), one.c.leading);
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
    call.issue([=] { multiply(one, alpha.value(), beta.value()); });
  }
}

}  // namespace

void multiply(const __lockstep_product& one, double alpha, double beta) {
  (one.scalar_type == CUDA_R_64F ? multiply_as<double> : multiply_as<float>)(one, alpha, beta);
}

}  // namespace lockstep::cudart::blas

using namespace lockstep::cudart;

// NOLINTNEXTLINE(bugprone-reserved-identifier): it shares a namespace with the user's program.
cublasStatus_t __lockstep_multiply(const char* name, cublasHandle_t handle,
                                   const __lockstep_product* product) {
  return blas::call(name, handle, [&](blas::Call& call) { blas::issue_products(call, *product); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
// clang-format off
#define LOCKSTEP_ROUTINE(T, name, ...) \
  { return blas::call(__func__, handle, [&](blas::Call& call) { blas::Routines<T>::name(call, __VA_ARGS__); }); }
#define LOCKSTEP_ROUTINES(S, s, T) \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) \
      LOCKSTEP_ROUTINE(T, axpy, n, alpha, x, incx, y, incy) \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) \
      LOCKSTEP_ROUTINE(T, scal, n, alpha, x, incx) \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) \
      LOCKSTEP_ROUTINE(T, copy, n, x, incx, y, incy) \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result) \
      LOCKSTEP_ROUTINE(T, dot, n, x, incx, y, incy, result) \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result) \
      LOCKSTEP_ROUTINE(T, norm, "nrm2", n, x, incx, result) \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result) \
      LOCKSTEP_ROUTINE(T, norm, "asum", n, x, incx, result) \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result) \
      LOCKSTEP_ROUTINE(T, amax, n, x, incx, result) \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t a_is, int m, int n, const T* alpha, const T* a, int lda, \
                                 const T* x, int incx, const T* beta, T* y, int incy) \
      LOCKSTEP_ROUTINE(T, gemv, a_is, m, n, alpha, a, lda, x, incx, beta, y, incy) \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t a_is, cublasOperation_t b_is, int m, int n, const T* alpha, \
                                 const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) \
      LOCKSTEP_ROUTINE(T, geam, a_is, b_is, m, n, alpha, a, lda, beta, b, ldb, c, ldc)
// clang-format on
LOCKSTEP_ROUTINES(S, s, float)
LOCKSTEP_ROUTINES(D, d, double)
// NOLINTEND(bugprone-macro-parentheses)
