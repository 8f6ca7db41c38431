#include "cudart/runtime/fused_product.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace lockstep::cudart::blas {
namespace {

/// A matrix as the product sees it, once it has been transposed.
struct View {
  const void* data;
  cudaDataType type;
  int rows;
  int columns;
  int leading;
  /// What makes it of a matrix that is stored column by column.
  cublasOperation_t how;

  /// Member `member` of a batch.
  View(const LaidOut& matrix, cublasOperation_t asked, int member)
      : data(static_cast<const std::byte*>(matrix.data) +
             (matrix.layout.stride * member *
              static_cast<std::int64_t>(bytes_of(matrix.layout.type)))),
        type(matrix.layout.type),
        rows(static_cast<int>(matrix.layout.rows)),
        columns(static_cast<int>(matrix.layout.columns)),
        leading(static_cast<int>(matrix.layout.leading)),
        how((asked == CUBLAS_OP_N) == (matrix.layout.order == CUBLASLT_ORDER_COL) ? CUBLAS_OP_N
                                                                                  : CUBLAS_OP_T) {
    if (asked != CUBLAS_OP_N) std::swap(rows, columns);
  }

  [[nodiscard]] std::size_t index(std::size_t row, std::size_t column) const {
    return how == CUBLAS_OP_N ? (column * leading) + row : (row * leading) + column;
  }
  [[nodiscard]] double get(int row, int column) const {
    return load(data, type, index(row, column));
  }
  void set(int row, int column, double value) const {
    store(const_cast<void*>(data), type, index(row, column), value);
  }
  void add_to(Call& call, const char* name, Operand::Use use) const {
    call.matrix(name, data, use, bytes_of(type), how, rows, columns, leading);
  }
};

// cuBLASLt documents GELU as this approximation by tanh.
constexpr double kGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kGeluCubic = 0.044715;

double gelu_tanh(double x) { return std::tanh(kGeluScale * (x + (kGeluCubic * x * x * x))); }
double gelu(double x) { return x * (1 + gelu_tanh(x)) / 2; }
double gelu_slope(double x) {
  const double t = gelu_tanh(x);
  return (1 + t + (x * (1 - (t * t)) * kGeluScale * (1 + (3 * kGeluCubic * x * x)))) / 2;
}

/// An epilogue's number is the union of those of its parts.
bool includes(const Description& description, cublasLtEpilogue_t part) {
  return (description.epilogue & part) == part;
}

LaidOut bias_of(const FusedProduct& product) {
  const Description& said = product.description;
  const Layout& d = product.d.layout;
  const std::uint64_t length = includes(said, CUBLASLT_EPILOGUE_BGRADB) ? d.columns : d.rows;
  return {said.bias,
          {.type = said.bias_type < 0 ? d.type : static_cast<cudaDataType>(said.bias_type),
           .rows = length,
           .columns = 1,
           .leading = std::max<std::int64_t>(static_cast<std::int64_t>(length), 1),
           .stride = said.bias_stride}};
}

LaidOut auxiliary_of(const FusedProduct& product) {
  LaidOut auxiliary{product.description.auxiliary, product.d.layout};
  auxiliary.layout.leading = product.description.auxiliary_leading;
  auxiliary.layout.stride = product.description.auxiliary_stride;
  return auxiliary;
}

/// One product of a batch.
struct Member {
  Description description;
  View a, b, c, d, bias, auxiliary;

  Member(const FusedProduct& batch, int i)
      : description(batch.description),
        a(batch.a, description.a_is, i),
        b(batch.b, description.b_is, i),
        c(batch.c, CUBLAS_OP_N, i),
        d(batch.d, CUBLAS_OP_N, i),
        bias(bias_of(batch), CUBLAS_OP_N, i),
        auxiliary(auxiliary_of(batch), CUBLAS_OP_N, i) {}

  [[nodiscard]] bool has(cublasLtEpilogue_t part) const { return includes(description, part); }

  void add_operands(Call& call, const Factor& beta) const {
    a.add_to(call, "A", Operand::kIn);
    b.add_to(call, "B", Operand::kIn);
    if (c.data != d.data && !beta.is_zero()) c.add_to(call, "C", Operand::kIn);
    d.add_to(call, "D", c.data == d.data ? beta.use() : Operand::kOut);
    if (has(CUBLASLT_EPILOGUE_BIAS)) bias.add_to(call, "bias", Operand::kIn);
    if (has(CUBLASLT_EPILOGUE_BGRADA) || has(CUBLASLT_EPILOGUE_BGRADB))
      bias.add_to(call, "bias", Operand::kOut);
    if (has(CUBLASLT_EPILOGUE_GELU_AUX)) auxiliary.add_to(call, "aux", Operand::kOut);
    if (has(CUBLASLT_EPILOGUE_DGELU)) auxiliary.add_to(call, "aux", Operand::kIn);
  }

  void finish_element(int i, int j, double value) const {
    if (has(CUBLASLT_EPILOGUE_BIAS)) value += bias.get(i, 0);
    if (has(CUBLASLT_EPILOGUE_GELU_AUX)) auxiliary.set(i, j, value);
    if (has(CUBLASLT_EPILOGUE_RELU)) value = std::max(value, 0.0);
    if (has(CUBLASLT_EPILOGUE_GELU)) value = gelu(value);
    if (has(CUBLASLT_EPILOGUE_DGELU)) value *= gelu_slope(auxiliary.get(i, j));
    d.set(i, j, value);
  }

  void sum_bias_gradient() const {
    for (int i = 0; i < bias.rows; ++i) {
      double sum = 0;
      for (int k = 0; k < a.columns; ++k)
        sum += has(CUBLASLT_EPILOGUE_BGRADA) ? a.get(i, k) : b.get(k, i);
      bias.set(i, 0, sum);
    }
  }

  void compute(const Factor& alpha, double beta) const {
    // The epilogue sees the product before it is rounded to D's type.
    const cudaDataType wide =
        description.scale_type == CUDA_R_64F || description.scale_type == CUDA_R_32I ? CUDA_R_64F
                                                                                     : CUDA_R_32F;
    std::vector<std::byte> sums(bytes_of(wide) * d.rows * d.columns);
    multiply({.a_is = a.how,
              .b_is = b.how,
              .m = d.rows,
              .n = d.columns,
              .k = a.columns,
              .a = {a.data, a.type, a.leading},
              .b = {b.data, b.type, b.leading},
              .c = {sums.data(), wide, std::max(d.rows, 1)},
              .scalar_type = wide},
             alpha, {});
    std::size_t next = 0;
    for (int j = 0; j < d.columns; ++j) {
      for (int i = 0; i < d.rows; ++i)
        finish_element(i, j,
                       load(sums.data(), wide, next++) + (beta == 0 ? 0 : beta * c.get(i, j)));
    }
    if (has(CUBLASLT_EPILOGUE_BGRADA) || has(CUBLASLT_EPILOGUE_BGRADB)) sum_bias_gradient();
  }
};

}  // namespace

void require_consistent(Runtime& runtime, const FusedProduct& product) {
  const auto require = [&](bool holds, const std::string& what, const char* cure) {
    if (!holds) runtime.refuse_argument(cudaErrorInvalidValue, what, cure);
  };
  for (const LaidOut* each : {&product.a, &product.b, &product.c, &product.d}) {
    const Layout& layout = each->layout;
    require_real(runtime, layout.type);
    require(std::in_range<int>(layout.rows) && std::in_range<int>(layout.columns) &&
                std::in_range<int>(layout.leading),
            "a size that is negative, or beyond 31 bits",
            "Check the arguments of cublasLtMatrixLayoutCreate.");
    require(layout.batch == product.d.layout.batch, "layouts whose batch counts differ",
            "Set CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT on all four.");
  }
  const Member first(product, 0);
  require_real(runtime, product.description.scale_type);
  require_real(runtime, first.bias.type);
  const auto shape = [](const View& view) {
    return fmt::format("{} x {}", view.rows, view.columns);
  };
  require(first.a.columns == first.b.rows && first.a.rows == first.d.rows &&
              first.b.columns == first.d.columns && shape(first.c) == shape(first.d),
          fmt::format("shapes that do not fit: {} times {}, plus {}, into {}", shape(first.a),
                      shape(first.b), shape(first.c), shape(first.d)),
          "A layout describes a matrix as it is stored, before TRANSA or TRANSB is applied.");
  require(
      first.has(CUBLASLT_EPILOGUE_DEFAULT) || product.d.layout.order == CUBLASLT_ORDER_COL,
      "an epilogue for a `D` that is stored row by row",
      "cuBLASLt has none for that. Compute the transpose: swap A with B, and store by columns.");
  constexpr int kAuxiliaryAlignment = 8;
  require((!first.has(CUBLASLT_EPILOGUE_GELU_AUX) && !first.has(CUBLASLT_EPILOGUE_DGELU)) ||
              first.auxiliary.leading % kAuxiliaryAlignment == 0,
          fmt::format("a leading dimension of {} for `aux`", first.auxiliary.leading),
          "CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD must be a multiple of 8.");
}

void issue_fused_products(Call& call, const FusedProduct& batch, const void* alpha,
                          const void* beta) {
  for (int i = 0; i < batch.d.layout.batch; ++i) {
    const Member member(batch, i);
    const Factor scale = call.factor("alpha", alpha, batch.description.scale_type);
    const Factor keep = call.factor("beta", beta, batch.description.scale_type);
    member.add_operands(call, keep);
    call.issue([=] { member.compute(scale, keep.as<double>()); });
  }
}

}  // namespace lockstep::cudart::blas
