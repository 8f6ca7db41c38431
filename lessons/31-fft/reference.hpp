#pragma once

// Transforms on the CPU, in doubles and by another route than the lesson's.

#include <bit>
#include <complex>
#include <numeric>

#include "plan.hpp"

namespace lockstep::fft {

using Complex = std::complex<double>;
/// Real and imaginary parts in turn.
using Values = std::vector<double>;

/// Decimation in frequency, in place, which leaves the results in bit-reversed order.
inline void scrambled_transform(std::vector<Complex>& line, const std::vector<Complex>& circle) {
  const std::size_t n = line.size();
  for (std::size_t half = n / 2, step = 1; half > 0; half /= 2, step *= 2) {
    for (std::size_t start = 0; start < n; start += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        const Complex difference = line[start + k] - line[start + k + half];
        line[start + k] += line[start + k + half];
        line[start + k + half] = difference * circle[k * step];
      }
    }
  }
}

/// Each line's sums with angles of the sign of `direction`, times `scale`.
inline Values transformed(Values values, const Lines& lines, double direction, double scale = 1) {
  const std::size_t n = lines.n;
  std::vector<Complex> circle(n / 2);
  for (std::size_t k = 0; k < circle.size(); ++k)
    circle[k] = std::polar(
        1.0, direction * 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n));
  std::vector<std::size_t> reversed(n);
  for (std::size_t i = 1; i < n; ++i) reversed[i] = (reversed[i / 2] / 2) + (i % 2 * (n / 2));

  std::vector<Complex> line(n);
  for (std::size_t l = 0; l < lines.count; ++l) {
    const auto place = [&](std::size_t i) { return 2 * ((l * lines.pitch) + (i * lines.stride)); };
    for (std::size_t i = 0; i < n; ++i) line[i] = {values[place(i)], values[place(i) + 1]};
    scrambled_transform(line, circle);
    for (std::size_t i = 0; i < n; ++i) {
      values[place(i)] = scale * line[reversed[i]].real();
      values[place(i) + 1] = scale * line[reversed[i]].imag();
    }
  }
  return values;
}

inline Values transformed_both_ways(const Values& values, std::size_t width, std::size_t height,
                                    double direction) {
  const double scale = direction > 0 ? 1 / static_cast<double>(width * height) : 1;
  return transformed(transformed(values, rows_of(width, height), direction),
                     columns_of(width, height), direction, scale);
}

inline double length_of(const Values& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// A pass multiplies a line's length by a constant, and its errors' too. So errors add up from pass
/// to pass, relative to the `length` of the result, and none can be larger than their whole.
inline double bound_after(std::size_t n, double length) {
  constexpr double kRoundingsEachPass = 5;
  return rounding_bound<float>((kRoundingsEachPass * std::countr_zero(n)) + 4, length);
}

}  // namespace lockstep::fft
