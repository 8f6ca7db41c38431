#include "baselines/limits.hpp"

#include <array>
#include <cstring>
#include <numeric>

#include "baselines/baseline.hpp"

namespace lockstep::bench::limits {

LOCKSTEP_NATIVE_VECTORS float read_quarters(const float* x, std::size_t n) {
  constexpr std::size_t kLanes = 16;
  std::array<float, 4 * kLanes> sums{};
  for (std::size_t i = 0; i < n / 4; i += kLanes) {
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
#pragma omp simd
      for (std::size_t k = 0; k < kLanes; ++k)
        sums[(quarter * kLanes) + k] += x[(quarter * (n / 4)) + i + k];
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

LOCKSTEP_NATIVE_VECTORS void add_in_place(const float* x, float* y, std::size_t n) {
#pragma omp simd
  for (std::size_t i = 0; i < n; ++i) y[i] += x[i];
}

float read(const float* x, float* /*y*/, std::size_t n) { return read_quarters(x, n); }

float copy(const float* x, float* y, std::size_t n) {
  std::memcpy(y, x, n * sizeof(float));
  return 0;
}

float update(const float* x, float* y, std::size_t n) {
  add_in_place(x, y, n);
  return 0;
}

/// Twelve chains, each a vector of `kBytes`.
template <class Real, std::size_t kBytes>
[[gnu::always_inline]] inline double multiply_add(float step) {
  constexpr std::size_t kRounds = 400'000;
  constexpr std::size_t kChains = 12;
  constexpr std::size_t kLanes = kBytes / sizeof(Real);
  using Vector [[gnu::vector_size(kBytes)]] = Real;
  const Vector one = Vector{} + static_cast<Real>(step);
  Vector chains[kChains];
  for (std::size_t k = 0; k < kChains; ++k) chains[k] = one * static_cast<Real>(k);
  for (std::size_t round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (Vector& chain : chains) chain = (chain * one) + one;
  }
  // Each element has counted its own rounds, so none can be optimised away.
  double count = 0;
  for (std::size_t k = 0; k < kChains; ++k) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      count += chains[k][lane] - static_cast<Real>(k);
  }
  return 2 * count;
}

LOCKSTEP_NATIVE_VECTORS double floats_64(float one) { return multiply_add<float, 64>(one); }
LOCKSTEP_NATIVE_VECTORS double floats_32(float one) { return multiply_add<float, 32>(one); }
LOCKSTEP_NATIVE_VECTORS double floats_16(float one) { return multiply_add<float, 16>(one); }
LOCKSTEP_NATIVE_VECTORS double doubles_64(float one) { return multiply_add<double, 64>(one); }
LOCKSTEP_NATIVE_VECTORS double doubles_32(float one) { return multiply_add<double, 32>(one); }
LOCKSTEP_NATIVE_VECTORS double doubles_16(float one) { return multiply_add<double, 16>(one); }

std::vector<Arithmetic> float_versions() { return {floats_64, floats_32, floats_16}; }
std::vector<Arithmetic> double_versions() { return {doubles_64, doubles_32, doubles_16}; }

double on_all_cores(Arithmetic version) {
  double operations = 0;
#pragma omp parallel reduction(+ : operations)
  operations += version(1);
  return operations;
}

}  // namespace lockstep::bench::limits
