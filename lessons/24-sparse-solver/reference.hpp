#pragma once

// Sparse matrices and conjugate gradients on the CPU, in double.

#include <numeric>

#include "course/lesson.hpp"

namespace lockstep::sparse {

using Vector = std::vector<double>;

/// A square matrix in compressed sparse row form.
struct Csr {
  std::vector<std::uint32_t> row_offsets{0};
  std::vector<std::uint32_t> columns;
  std::vector<float> values;

  [[nodiscard]] std::size_t rows() const { return row_offsets.size() - 1; }

  void add(std::size_t column, float value) {
    columns.push_back(u32(column));
    values.push_back(value);
  }
  void end_row() { row_offsets.push_back(u32(columns.size())); }

  /// For each row, the sum of term(row, k) over its entries k.
  template <class Term>
  [[nodiscard]] Vector row_sums(Term term) const {
    Vector sums(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
      for (std::size_t k = row_offsets[row]; k < row_offsets[row + 1]; ++k)
        sums[row] += term(row, k);
    }
    return sums;
  }

  [[nodiscard]] Vector times(const Vector& x) const {
    return row_sums([&](std::size_t, std::size_t k) { return values[k] * x[columns[k]]; });
  }
};

/// Poisson's equation on the points of a grid that are `inside`. All others are held at zero.
struct Plate {
  Csr matrix;
  /// For each unknown, its place in the grid.
  std::vector<std::size_t> places;

  template <class Inside>
  Plate(std::size_t width, std::size_t height, Inside inside) {
    constexpr std::size_t kNone = SIZE_MAX;
    std::vector<std::size_t> unknown_at(width * height, kNone);
    for (std::size_t place = 0; place < unknown_at.size(); ++place) {
      if (!inside(place % width, place / width)) continue;
      unknown_at[place] = places.size();
      places.push_back(place);
    }
    for (const std::size_t place : places) {
      const auto link = [&](bool in_grid, std::size_t other) {
        if (in_grid && unknown_at[other] != kNone) matrix.add(unknown_at[other], -1);
      };
      link(place >= width, place - width);
      link(place % width > 0, place - 1);
      matrix.add(unknown_at[place], 4);
      link((place % width) + 1 < width, place + 1);
      link(place + width < unknown_at.size(), place + width);
      matrix.end_row();
    }
  }
};

inline double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double length(const Vector& a) { return std::sqrt(dot(a, a)); }

/// a + factor * b.
inline Vector plus(Vector a, double factor, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

inline double distance(const Vector& a, const Vector& b) { return length(plus(a, -1, b)); }

inline double ratio_or_zero(double above, double below) { return below > 0 ? above / below : 0; }

inline Vector conjugate_gradients(const Csr& a, const Vector& b, std::size_t iterations) {
  Vector x(b.size());
  Vector r = b;
  Vector p = b;
  double rr = dot(r, r);
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    const Vector q = a.times(p);
    const double alpha = ratio_or_zero(rr, dot(p, q));
    x = plus(std::move(x), alpha, p);
    r = plus(std::move(r), -alpha, q);
    const double old_rr = std::exchange(rr, dot(r, r));
    p = plus(r, ratio_or_zero(rr, old_rr), p);
  }
  return x;
}

}  // namespace lockstep::sparse
