// The sums of the lessons on precision and on subgroups.

#include <algorithm>
#include <numeric>

#include "baselines/baseline.hpp"

namespace lockstep::bench::sums {

// Subtotal t adds x[t], x[t + threads] and so on, so neighbouring subtotals make a vector.

template <class Real>
[[gnu::always_inline]] inline void plain(const HostData& data, std::size_t first,
                                         std::size_t count) {
  const std::span<float> x = data.array<float>("x");
  const std::span<Real> subtotals = data.array<Real>("subtotals");
  Real* mine = &subtotals[first];
  std::fill_n(mine, count, 0);
  for (std::size_t start = first; start < x.size(); start += subtotals.size()) {
    const float* terms = &x[start];
    const std::size_t lanes = std::min(count, x.size() - start);
#pragma omp simd
    for (std::size_t t = 0; t < lanes; ++t) mine[t] += terms[t];
  }
}

LOCKSTEP_NATIVE_VECTORS void in_float(const HostData& data, std::size_t first, std::size_t count) {
  plain<float>(data, first, count);
}

LOCKSTEP_NATIVE_VECTORS void in_double(const HostData& data, std::size_t first, std::size_t count) {
  plain<double>(data, first, count);
}

LOCKSTEP_NATIVE_VECTORS void compensated(const HostData& data, std::size_t first,
                                         std::size_t count) {
  const std::span<float> x = data.array<float>("x");
  const std::span<float> subtotals = data.array<float>("subtotals");
  float* mine = &subtotals[first];
  std::fill_n(mine, count, 0);
  std::vector<float> lost(count);
  for (std::size_t start = first; start < x.size(); start += subtotals.size()) {
    const float* terms = &x[start];
    const std::size_t lanes = std::min(count, x.size() - start);
#pragma omp simd
    for (std::size_t t = 0; t < lanes; ++t) {
      const float term = terms[t] - lost[t];
      const float sum = mine[t] + term;
      lost[t] = (sum - mine[t]) - term;
      mine[t] = sum;
    }
  }
}

template <class Real>
std::size_t subtotal_count(const HostData& data) {
  return data.array<Real>("subtotals").size();
}

LOCKSTEP_NATIVE_VECTORS std::int32_t add_integers(const std::int32_t* x, std::size_t count) {
  return std::accumulate(x, x + count, 0);
}

void integers_serial(const HostData& data) {
  data.array<std::int32_t>("total")[0] =
      add_integers(data.array<std::int32_t>("x").data(), data.problem().size.x);
}

void integers_openmp(const HostData& data) {
  std::int32_t& total = data.array<std::int32_t>("total")[0];
  total = 0;
  in_parallel(data.problem().size.x, [&](std::size_t first, std::size_t count) {
    const std::int32_t part = add_integers(&data.array<std::int32_t>("x")[first], count);
#pragma omp atomic
    total += part;
    return 0.0F;
  });
}

[[maybe_unused]] const std::array kRegistrations{
    on_one_core_and_all<in_float, subtotal_count<float>>("sum_float"),
    on_one_core_and_all<compensated, subtotal_count<float>>("sum_compensated"),
    on_one_core_and_all<in_double, subtotal_count<double>>("sum_double"),
    BaselineRegistration{{"sum-atomic", "serial", integers_serial},
                         {"sum-atomic", "OpenMP", integers_openmp}}};

}  // namespace lockstep::bench::sums
