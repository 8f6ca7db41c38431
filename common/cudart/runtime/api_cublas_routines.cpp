// cuBLAS's arithmetic, but for the matrix product. Each routine names its operands, and then issues
// its work.

#include "cudart/runtime/blas.hpp"

namespace lockstep::cudart::blas {
namespace {

template <class T>
class Routines {
 public:
  using Real = decltype(std::real(T()));

  explicit Routines(Call& call) : call_(&call) {}

  void axpy(int n, const T* alpha, const T* x, int incx, T* y, int incy) {
    const Factor scale = factor("alpha", alpha);
    vector("x", x, Operand::kIn, n, incx);
    vector("y", y, Operand::kInOut, n, incy);
    call_->issue([=] { cblas<T>("", "axpy", n, scale.as<T>(), x, incx, y, incy); });
  }

  void scal(int n, const T* alpha, T* x, int incx) {
    const Factor scale = factor("alpha", alpha);
    vector("x", x, scale.use(), n, incx);
    call_->issue([=] { cblas<T>("", "scal", n, scale.as<T>(), x, incx); });
  }

  void copy(int n, const T* x, int incx, T* y, int incy) {
    vector("x", x, Operand::kIn, n, incx);
    vector("y", y, Operand::kOut, n, incy);
    call_->issue([=] { cblas<T>("", "copy", n, x, incx, y, incy); });
  }

  void exchange(int n, T* x, int incx, T* y, int incy) {
    vector("x", x, Operand::kInOut, n, incx);
    vector("y", y, Operand::kInOut, n, incy);
    call_->issue([=] { cblas<T>("", "swap", n, x, incx, y, incy); });
  }

  void dot(const std::string& name, int n, const T* x, int incx, const T* y, int incy, T* result) {
    vector("x", x, Operand::kIn, n, incx);
    vector("y", y, Operand::kIn, n, incy);
    call_->issue_with_result(result, sizeof(T), [=] {
      if constexpr (kIsComplex<T>) {
        cblas<T>("", name + "_sub", n, x, incx, y, incy, result);
      } else {
        *result = cblas<T, T>("", name, n, x, incx, y, incy);
      }
    });
  }

  void norm(const char* name, int n, const T* x, int incx, Real* result) {
    const char* of_result = sizeof(Real) == sizeof(float) ? "s" : "d";
    vector("x", x, Operand::kIn, n, incx);
    call_->issue_with_result(result, sizeof(Real), [=] {
      *result = cblas<T, Real>(kIsComplex<T> ? of_result : "", name, n, x, incx);
    });
  }

  void extreme(const char* name, int n, const T* x, int incx, int* result) {
    vector("x", x, Operand::kIn, n, incx);
    // cuBLAS counts from 1, as Fortran does.
    call_->issue_with_result(result, sizeof(int), [=] {
      *result = n > 0 && incx > 0
                    ? 1 + static_cast<int>(cblas<T, std::size_t>("i", name, n, x, incx))
                    : 0;
    });
  }

  void gemv(cublasOperation_t a_is, int m, int n, const T* alpha, const T* a, int lda, const T* x,
            int incx, const T* beta, T* y, int incy) {
    const Factor scale = factor("alpha", alpha);
    const Factor keep = factor("beta", beta);
    require_steps(incx, incy);
    matrix("A", a, Operand::kIn, m, n, lda);
    vector("x", x, Operand::kIn, a_is == CUBLAS_OP_N ? n : m, incx);
    vector("y", y, keep.use(), a_is == CUBLAS_OP_N ? m : n, incy);
    call_->issue([=] {
      cblas<T>("", "gemv", kColumnMajor, a_is, m, n, scale.as<T>(), a, lda, x, incx, keep.as<T>(),
               y, incy);
    });
  }

  void symv(Triangle half, int n, const T* alpha, const T* a, int lda, const T* x, int incx,
            const T* beta, T* y, int incy) {
    const Factor scale = factor("alpha", alpha);
    const Factor keep = factor("beta", beta);
    require_steps(incx, incy);
    call_->triangle("A", a, Operand::kIn, sizeof(T), half, n, lda);
    vector("x", x, Operand::kIn, n, incx);
    vector("y", y, keep.use(), n, incy);
    call_->issue([=] {
      cblas<T>("", "symv", kColumnMajor, half.fill, n, scale.as<T>(), a, lda, x, incx, keep.as<T>(),
               y, incy);
    });
  }

  void ger(int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a,
           int lda) {
    const Factor scale = factor("alpha", alpha);
    require_steps(incx, incy);
    vector("x", x, Operand::kIn, m, incx);
    vector("y", y, Operand::kIn, n, incy);
    matrix("A", a, Operand::kInOut, m, n, lda);
    call_->issue(
        [=] { cblas<T>("", "ger", kColumnMajor, m, n, scale.as<T>(), x, incx, y, incy, a, lda); });
  }

  void triangle_and_vector(const char* name, Triangle half, cublasOperation_t a_is, int n,
                           const T* a, int lda, T* x, int incx) {
    require_steps(incx, incx);
    call_->triangle("A", a, Operand::kIn, sizeof(T), half, n, lda);
    vector("x", x, Operand::kInOut, n, incx);
    call_->issue([=] {
      cblas<T>("", name, kColumnMajor, half.fill, a_is, half.diagonal, n, a, lda, x, incx);
    });
  }

  /// BLAS works in place, and cuBLAS's trmm need not.
  void triangle_and_matrix(const char* name, cublasSideMode_t side, Triangle half,
                           cublasOperation_t a_is, int m, int n, const T* alpha, const T* a,
                           int lda, const T* b, int ldb, T* c, int ldc) {
    const Factor scale = factor("alpha", alpha);
    call_->triangle("A", a, Operand::kIn, sizeof(T), half, side == CUBLAS_SIDE_LEFT ? m : n, lda);
    matrix("B", b, b == c ? scale.use() : Operand::kIn, m, n, ldb);
    if (b != c) matrix("C", c, Operand::kOut, m, n, ldc);
    call_->issue([=] {
      for (std::int64_t j = 0; b != c && j < n; ++j) std::copy_n(&b[j * ldb], m, &c[j * ldc]);
      cblas<T>("", name, kColumnMajor, side, half.fill, a_is, half.diagonal, m, n, scale.as<T>(), a,
               lda, c, ldc);
    });
  }

  void symm(cublasSideMode_t side, Triangle half, int m, int n, const T* alpha, const T* a, int lda,
            const T* b, int ldb, const T* beta, T* c, int ldc) {
    const Factor scale = factor("alpha", alpha);
    const Factor keep = factor("beta", beta);
    call_->triangle("A", a, Operand::kIn, sizeof(T), half, side == CUBLAS_SIDE_LEFT ? m : n, lda);
    matrix("B", b, Operand::kIn, m, n, ldb);
    matrix("C", c, keep.use(), m, n, ldc);
    call_->issue([=] {
      cblas<T>("", "symm", kColumnMajor, side, half.fill, m, n, scale.as<T>(), a, lda, b, ldb,
               keep.as<T>(), c, ldc);
    });
  }

  void syrk(Triangle half, cublasOperation_t a_is, int n, int k, const T* alpha, const T* a,
            int lda, const T* beta, T* c, int ldc) {
    const Factor scale = factor("alpha", alpha);
    const Factor keep = factor("beta", beta);
    if (kIsComplex<T> && a_is == CUBLAS_OP_C)
      call_->runtime.refuse_argument(cudaErrorInvalidValue, "a conjugate",
                                     "A symmetric product takes CUBLAS_OP_N or CUBLAS_OP_T.");
    matrix("A", a, Operand::kIn, n, k, lda, a_is);
    call_->triangle("C", c, keep.use(), sizeof(T), half, n, ldc);
    call_->issue([=] {
      cblas<T>("", "syrk", kColumnMajor, half.fill, a_is, n, k, scale.as<T>(), a, lda, keep.as<T>(),
               c, ldc);
    });
  }

  void geam(cublasOperation_t a_is, cublasOperation_t b_is, int m, int n, const T* alpha,
            const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {
    const Factor of_a = factor("alpha", alpha);
    const Factor of_b = factor("beta", beta);
    if ((a == c && a_is != CUBLAS_OP_N && !of_a.is_zero()) ||
        (b == c && b_is != CUBLAS_OP_N && !of_b.is_zero()))
      call_->runtime.refuse_argument(cudaErrorInvalidValue, "a transpose in place",
                                     "Give `C` memory of its own.");
    if (!of_a.is_zero()) matrix("A", a, Operand::kIn, m, n, lda, a_is);
    if (!of_b.is_zero()) matrix("B", b, Operand::kIn, m, n, ldb, b_is);
    matrix("C", c, Operand::kOut, m, n, ldc);
    call_->issue([=] {
      const T first = of_a.as<T>();
      const T second = of_b.as<T>();
      for (std::int64_t j = 0; j < n; ++j) {
        for (std::int64_t i = 0; i < m; ++i)
          c[(j * ldc) + i] = term(first, a, a_is, lda, i, j) + term(second, b, b_is, ldb, i, j);
      }
    });
  }

 private:
  static T term(T scale, const T* data, cublasOperation_t how, int leading, std::int64_t i,
                std::int64_t j) {
    if (scale == T()) return scale;
    const T value = data[how == CUBLAS_OP_N ? (j * leading) + i : (i * leading) + j];
    if constexpr (kIsComplex<T>) {
      if (how == CUBLAS_OP_C) return scale * std::conj(value);
    }
    return scale * value;
  }

  Factor factor(const char* name, const T* pointer) {
    return call_->factor(name, pointer, kTypeOf<T>);
  }
  void vector(const char* name, const T* data, Operand::Use use, int n, int step) {
    call_->vector(name, data, use, sizeof(T), n, step);
  }
  void matrix(const char* name, const T* data, Operand::Use use, int rows, int columns, int leading,
              cublasOperation_t how = CUBLAS_OP_N) {
    call_->matrix(name, data, use, sizeof(T), how, rows, columns, leading);
  }
  void require_steps(int incx, int incy) {
    if (incx == 0 || incy == 0)
      call_->runtime.refuse_argument(cudaErrorInvalidValue, "a step of 0",
                                     "Give 1 for a plain array.");
  }

  Call* call_;
};

}  // namespace
}  // namespace lockstep::cudart::blas

using namespace lockstep::cudart;

// NOLINTBEGIN(bugprone-macro-parentheses): these are types and lists.
#define LOCKSTEP_DEFINE_ROUTINE(T, name, routine, parameters, arguments)                     \
  cublasStatus_t cublas##name(cublasHandle_t handle, LOCKSTEP_UNPACK parameters) {           \
    return blas::call(__func__, handle,                                                      \
                      [&](blas::Call& call) { blas::Routines<T>(call).routine arguments; }); \
  }
LOCKSTEP_CUBLAS_ROUTINES(LOCKSTEP_DEFINE_ROUTINE)
// NOLINTEND(bugprone-macro-parentheses)
