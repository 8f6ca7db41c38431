#include "baselines/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "baselines/baseline.hpp"

namespace lockstep::bench::softmax {

/// Three passes, of which the first brings the row into the cache.
template <class Vector>
[[gnu::always_inline]] inline void in_vectors(const float* x, float* y, std::size_t count) {
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(float);
  const std::size_t whole = count / kLanes * kLanes;
  Vector terms{};
  Vector most = terms + kLowest;
  for (std::size_t c = 0; c < whole; c += kLanes) {
    std::memcpy(&terms, x + c, sizeof terms);
    most = terms > most ? terms : most;
  }
  float largest = kLowest;
  for (std::size_t lane = 0; lane < kLanes; ++lane) largest = std::max<float>(largest, most[lane]);
  for (std::size_t c = whole; c < count; ++c) largest = std::max(largest, x[c]);

  Vector sums{};
  for (std::size_t c = 0; c < whole; c += kLanes) {
    std::memcpy(&terms, x + c, sizeof terms);
    terms -= largest;
    exponentiate(terms);
    std::memcpy(y + c, &terms, sizeof terms);
    sums += terms;
  }
  float sum = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) sum += sums[lane];
  for (std::size_t c = whole; c < count; ++c) {
    y[c] = std::exp(x[c] - largest);
    sum += y[c];
  }

  const float factor = sum == 0 ? 0 : 1 / sum;
#pragma omp simd
  for (std::size_t c = 0; c < count; ++c) y[c] *= factor;
}

LOCKSTEP_NATIVE_VECTORS void in_widest_vectors(const float* x, float* y, std::size_t count) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) {
    in_vectors<Sixteen>(x, y, count);
  } else {
    in_vectors<Eight>(x, y, count);
  }
#else
  in_vectors<Four>(x, y, count);
#endif
}

void of_row(const float* x, float* y, std::size_t count) { in_widest_vectors(x, y, count); }

void of_rows(const HostData& data, std::size_t first, std::size_t count) {
  const std::size_t columns = data.problem().size.y;
  const std::span<float> x = data.array<float>("x");
  const std::span<float> y = data.array<float>("y");
  for (std::size_t row = first; row < first + count; ++row)
    of_row(&x[row * columns], &y[row * columns], columns);
}

const BaselineRegistration kRegistration = on_one_core_and_all<of_rows>("softmax");

}  // namespace lockstep::bench::softmax
