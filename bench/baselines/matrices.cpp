#include <cblas.h>

#include <algorithm>
#include <array>

#include "baselines/baseline.hpp"
#include "compute/shape.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace lockstep::bench::matrices {

/// A matrix stored row by row.
struct Matrix {
  float* values;
  std::size_t rows;
  std::size_t columns;

  [[nodiscard]] float* row(std::size_t index) const { return values + (index * columns); }
};

/// The floats in a cache line.
constexpr std::size_t kLine = 16;

struct Transposition {
  Matrix source;
  Matrix target;

  explicit Transposition(const HostData& data)
      : source{data.array<float>("source").data(), data.problem().size.x, data.problem().size.y},
        target{data.array<float>("target").data(), source.columns, source.rows} {}

  /// Moves the square at `top` and `left` of source, or as much of it as there is.
  void move_by_elements(std::size_t top, std::size_t left) const {
    for (std::size_t column = left; column < std::min(left + kLine, source.columns); ++column) {
      for (std::size_t row = top; row < std::min(top + kLine, source.rows); ++row) {
        target.row(column)[row] = source.row(row)[column];
      }
    }
  }
};

using Quad = float __attribute__((vector_size(16), aligned(4), may_alias));

/// If `streams`, `to` is aligned, and its line is not fetched only to be overwritten.
inline void store(float* to, Quad value, [[maybe_unused]] bool streams) {
#if defined(__x86_64__)
  if (streams) {
    _mm_stream_ps(to, value);
    return;
  }
#endif
  *reinterpret_cast<Quad*>(to) = value;
}

/// Reads 16 whole lines and writes 16 whole lines. Memory sets the pace, so shuffles of four
/// floats, which every processor has, are enough.
[[gnu::always_inline]] inline void move_square(const Transposition job, std::size_t top,
                                               std::size_t left) {
  Quad turned[kLine][4];
  for (std::size_t y = 0; y < 4; ++y) {
    for (std::size_t x = 0; x < kLine; x += 4) {
      const auto quad = [&](std::size_t i) -> Quad {
        return *reinterpret_cast<const Quad*>(job.source.row(top + (4 * y) + i) + left + x);
      };
      const Quad upper_left = __builtin_shufflevector(quad(0), quad(1), 0, 4, 1, 5);
      const Quad upper_right = __builtin_shufflevector(quad(0), quad(1), 2, 6, 3, 7);
      const Quad lower_left = __builtin_shufflevector(quad(2), quad(3), 0, 4, 1, 5);
      const Quad lower_right = __builtin_shufflevector(quad(2), quad(3), 2, 6, 3, 7);
      turned[x][y] = __builtin_shufflevector(upper_left, lower_left, 0, 1, 4, 5);
      turned[x + 1][y] = __builtin_shufflevector(upper_left, lower_left, 2, 3, 6, 7);
      turned[x + 2][y] = __builtin_shufflevector(upper_right, lower_right, 0, 1, 4, 5);
      turned[x + 3][y] = __builtin_shufflevector(upper_right, lower_right, 2, 3, 6, 7);
    }
  }
  const bool streams = job.target.columns % kLine == 0;
  for (std::size_t x = 0; x < kLine; ++x) {
    for (std::size_t y = 0; y < 4; ++y) {
      store(job.target.row(left + x) + top + (4 * y), turned[x][y], streams);
    }
  }
}

constexpr std::size_t kBandRows = 32;
constexpr std::size_t kBandColumns = 1024;

LOCKSTEP_NATIVE_VECTORS void move_band(const Transposition job, std::size_t first_row,
                                       std::size_t first_column) {
  const std::size_t end_row = std::min(first_row + kBandRows, job.source.rows);
  const std::size_t end_column = std::min(first_column + kBandColumns, job.source.columns);
  for (std::size_t left = first_column; left < end_column; left += kLine) {
    for (std::size_t top = first_row; top < end_row; top += kLine) {
      if (top + kLine <= end_row && left + kLine <= end_column) {
        move_square(job, top, left);
      } else {
        job.move_by_elements(top, left);
      }
    }
  }
#if defined(__x86_64__)
  _mm_sfence();  // Streaming stores are not ordered with those that say the work is done.
#endif
}

void transpose_serial(const HostData& data) {
  const Transposition job(data);
  for (std::size_t top = 0; top < job.source.rows; top += kLine) {
    for (std::size_t left = 0; left < job.source.columns; left += kLine) {
      job.move_by_elements(top, left);
    }
  }
}

void transpose_openmp(const HostData& data) {
  const Transposition job(data);
#pragma omp parallel for collapse(2) schedule(static)
  for (std::size_t left = 0; left < job.source.columns; left += kBandColumns) {
    for (std::size_t top = 0; top < job.source.rows; top += kBandRows) move_band(job, top, left);
  }
}

/// OpenBLAS transposes on one core, so each thread gives it a band.
void transpose_openblas(const HostData& data) {
  const Transposition job(data);
  const auto rows = narrow<blasint>(job.source.rows);
  const auto columns = narrow<blasint>(job.source.columns);
  in_parallel(job.source.columns, [&](std::size_t first, std::size_t count) {
    cblas_somatcopy(CblasRowMajor, CblasTrans, rows, static_cast<blasint>(count), 1,
                    job.source.values + first, columns, job.target.row(first), rows);
    return 0.0F;
  });
}

/// c = a b.
struct Product {
  Matrix a;
  Matrix b;
  Matrix c;

  explicit Product(const HostData& data)
      : a{data.array<float>("a").data(), data.problem().size.x, data.problem().size.z},
        b{data.array<float>("b").data(), a.columns, data.problem().size.y},
        c{data.array<float>("c").data(), a.rows, b.columns} {}
};

/// The lesson's loops, in the order that lets the innermost run along rows, in vectors.
LOCKSTEP_NATIVE_VECTORS void multiply_by_rows(const Product job) {
  for (std::size_t row = 0; row < job.c.rows; ++row) {
    float* sums = job.c.row(row);
    std::fill_n(sums, job.c.columns, 0.0F);
    for (std::size_t k = 0; k < job.b.rows; ++k) {
      const float factor = job.a.row(row)[k];
      const float* from_b = job.b.row(k);
#pragma omp simd
      for (std::size_t j = 0; j < job.c.columns; ++j) sums[j] += factor * from_b[j];
    }
  }
}

void sgemm_serial(const HostData& data) { multiply_by_rows(Product(data)); }

constexpr std::size_t kBlockRows = 6;

/// Computes this thread's blocks of c, each held in 6 x `kVectors` registers. It copies a panel of
/// b's columns into one run of memory, which then stays in the cache while the blocks go down c.
template <class Vector, std::size_t kVectors>
[[gnu::always_inline]] inline void multiply_blocks(const Product job, std::size_t first,
                                                   std::size_t end) {
  constexpr std::size_t kWidth = kVectors * sizeof(Vector) / sizeof(float);
  struct alignas(64) PanelRow {
    Vector vectors[kVectors];
  };
  const std::size_t depth = job.b.rows;
  std::vector<PanelRow> panel(depth);

  for (std::size_t left = first; left < end; left += kWidth) {
    const std::size_t bytes = std::min(kWidth, end - left) * sizeof(float);
    for (std::size_t k = 0; k < depth; ++k) std::memcpy(&panel[k], job.b.row(k) + left, bytes);

    for (std::size_t top = 0; top < job.c.rows; top += kBlockRows) {
      std::array<const float*, kBlockRows> from_a{};
      for (std::size_t i = 0; i < kBlockRows; ++i) {
        from_a[i] = job.a.row(std::min(top + i, job.c.rows - 1));
      }
      Vector sums[kBlockRows][kVectors] = {};
      for (std::size_t k = 0; k < depth; ++k) {
        for (std::size_t i = 0; i < kBlockRows; ++i) {
          for (std::size_t v = 0; v < kVectors; ++v) {
            sums[i][v] += from_a[i][k] * panel[k].vectors[v];
          }
        }
      }
      // A copy, because taking the address of `sums` would keep it out of registers.
      std::array<PanelRow, kBlockRows> block;
      for (std::size_t i = 0; i < kBlockRows; ++i) {
        for (std::size_t v = 0; v < kVectors; ++v) block[i].vectors[v] = sums[i][v];
      }
      for (std::size_t i = 0; i < std::min(kBlockRows, job.c.rows - top); ++i) {
        std::memcpy(job.c.row(top + i) + left, &block[i], bytes);
      }
    }
  }
}

/// Columns `first` up to `end` of c, in the largest block that the processor's registers hold.
LOCKSTEP_NATIVE_VECTORS void multiply_columns(const Product job, std::size_t first,
                                              std::size_t end) {
#if defined(__x86_64__)
  using Sixteen = float __attribute__((vector_size(64)));
  using Eight = float __attribute__((vector_size(32)));
  if (__builtin_cpu_supports("avx512f")) {
    multiply_blocks<Sixteen, 4>(job, first, end);
  } else {
    multiply_blocks<Eight, 2>(job, first, end);
  }
#else
  using Four = float __attribute__((vector_size(16)));
  multiply_blocks<Four, 4>(job, first, end);
#endif
}

void sgemm_openmp(const HostData& data) {
  const Product job(data);
  in_parallel(job.c.columns, [&](std::size_t first, std::size_t count) {
    multiply_columns(job, first, first + count);
    return 0.0F;
  });
}

void sgemm_openblas(const HostData& data) {
  const Product job(data);
  const auto columns = narrow<blasint>(job.c.columns);
  const auto depth = narrow<blasint>(job.b.rows);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, narrow<blasint>(job.c.rows), columns,
              depth, 1, job.a.values, depth, job.b.values, columns, 0, job.c.values, columns);
}

const BaselineRegistration kRegistration{
    {"transpose", "serial", transpose_serial},
    {"transpose", "OpenMP", transpose_openmp},
    {"transpose", kOpenBlas, transpose_openblas},
    {"sgemm", "serial", sgemm_serial},
    {"sgemm", "OpenMP", sgemm_openmp},
    {"sgemm", kOpenBlas, sgemm_openblas},
};

}  // namespace lockstep::bench::matrices
