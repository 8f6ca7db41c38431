#pragma once

// The lattice's exact answers, found with no random numbers.

#include <algorithm>
#include <numbers>

#include "chain.hpp"

namespace lockstep::path_integral {

/// <x^2> with no coupling. Each Fourier mode of the path is then an independent Gaussian.
inline double harmonic_mean_square(const Oscillator& system) {
  const auto n = static_cast<double>(system.sites);
  const double a = system.spacing;
  double sum = 0;
  for (std::size_t k = 0; k < system.sites; ++k) {
    sum += 1 / (((2 - (2 * std::cos(2 * std::numbers::pi * static_cast<double>(k) / n))) / a) + a);
  }
  return sum / n;
}

/// The distribution of one site, for any coupling. With x on a grid, exp(-S) is a product of one
/// matrix element T(x, y) for each link, so the sum over all rings through x is T^sites (x, x).
/// The grid is fine and wide enough for six digits if spacing >= 0.02 and sites * spacing >= 2.
class ExactDensity {
 public:
  static constexpr std::size_t kPointsPerUnit = 16;
  static constexpr std::size_t kMiddle = 5 * kPointsPerUnit;
  static constexpr std::size_t kPoints = (2 * kMiddle) + 1;

  explicit ExactDensity(const Oscillator& system) {
    Matrix link(kPoints * kPoints);
    for (std::size_t i = 0; i < kPoints; ++i) {
      for (std::size_t j = 0; j < kPoints; ++j) {
        const double stretch = position(i) - position(j);
        const double potentials = potential(system, position(i)) + potential(system, position(j));
        link[(i * kPoints) + j] = std::exp(-(stretch * stretch / (2 * system.spacing)) -
                                           (system.spacing * potentials / 2));
      }
    }
    const Matrix ring = power(rescaled(link), system.sites);
    double trace = 0;
    for (std::size_t i = 0; i < kPoints; ++i) trace += ring[i * (kPoints + 1)];
    for (std::size_t i = 0; i < kPoints; ++i) {
      density_.push_back(ring[i * (kPoints + 1)] / trace * kPointsPerUnit);
    }
  }

  static double position(std::size_t point) {
    return (static_cast<double>(point) - kMiddle) / kPointsPerUnit;
  }
  /// The probability density at each position().
  [[nodiscard]] const std::vector<double>& values() const { return density_; }

  [[nodiscard]] double mean_square() const {
    double sum = 0;
    for (std::size_t i = 0; i < kPoints; ++i) sum += position(i) * position(i) * density_[i];
    return sum / kPointsPerUnit;
  }

 private:
  using Matrix = std::vector<double>;

  static double potential(const Oscillator& system, double x) {
    return (x * x / 2) + (system.coupling * x * x * x * x);
  }

  /// Only ratios matter. This keeps powers from overflowing, and products from being subnormal.
  static Matrix rescaled(Matrix matrix) {
    const double largest = *std::max_element(matrix.begin(), matrix.end());
    for (double& value : matrix) value = value < 1e-100 * largest ? 0 : value / largest;
    return matrix;
  }

  static Matrix product(const Matrix& left, const Matrix& right) {
    Matrix result(kPoints * kPoints);
    for (std::size_t i = 0; i < kPoints; ++i) {
      for (std::size_t k = 0; k < kPoints; ++k) {
        const double factor = left[(i * kPoints) + k];
        for (std::size_t j = 0; j < kPoints; ++j) {
          result[(i * kPoints) + j] += factor * right[(k * kPoints) + j];
        }
      }
    }
    return rescaled(std::move(result));
  }

  static Matrix power(const Matrix& base, std::size_t exponent) {
    if (exponent == 1) return base;
    const Matrix even = power(product(base, base), exponent / 2);
    return exponent % 2 == 0 ? even : product(even, base);
  }

  std::vector<double> density_;
};

inline double exact_mean_square(const Oscillator& system) {
  return system.coupling == 0 ? harmonic_mean_square(system) : ExactDensity(system).mean_square();
}

}  // namespace lockstep::path_integral
