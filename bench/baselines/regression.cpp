#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "baselines/baseline.hpp"

namespace lockstep::bench::regression {

/// Few enough samples for their features to stay in the cache between the two passes.
constexpr std::size_t kChunk = 2048;

// The C library's exp and log do not vectorise without -ffast-math, so these take their place.

/// exp(-a) for a >= 0.
__attribute__((always_inline)) inline float exp_of_minus(float a) {
  // Comparing the bits keeps this free of branches.
  a = std::bit_cast<float>(std::min(std::bit_cast<int>(a), std::bit_cast<int>(87.0F)));
  const int halvings = (static_cast<int>(a * (2 * std::numbers::log2e_v<float>)) + 1) >> 1;
  const float rest = (static_cast<float>(halvings) * std::numbers::ln2_v<float>)-a;
  float series = 1;
#pragma GCC unroll 6
  for (int k = 6; k >= 1; --k) series = 1 + (series * (rest * (1 / static_cast<float>(k))));
  return series * std::bit_cast<float>((127 - halvings) << 23);
}

/// log(1 + e) for e from 0 to 1.
__attribute__((always_inline)) inline float log_one_plus(float e) {
  const float s = e / (2 + e);
  float series = 0;
#pragma GCC unroll 7
  for (int k = 13; k >= 1; k -= 2) series = (series * (s * s)) + (2 / static_cast<float>(k));
  return s * series;
}

struct Samples {
  const float* x;
  const float* labels;
  std::size_t n;
  std::size_t features;
};

/// Adds one chunk's part of the gradient to `totals`, and its loss to the element after those.
LOCKSTEP_NATIVE_VECTORS void add_chunk(Samples samples, const float* weights, std::size_t first,
                                       double* totals) {
  const std::size_t count = std::min(kChunk, samples.n - first);
  alignas(64) std::array<float, kChunk> work{};
  for (std::size_t j = 0; j < samples.features; ++j) {
    const float* feature = samples.x + (j * samples.n) + first;
    const float weight = weights[j];
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) work[i] += weight * feature[i];
  }

  float loss = 0;
#pragma omp simd reduction(+ : loss)
  for (std::size_t i = 0; i < count; ++i) {
    const float z = work[i];
    const float label = samples.labels[first + i];
    const float e = exp_of_minus(std::abs(z));
    work[i] = 0.5F + std::copysign((1 / (1 + e)) - 0.5F, z) - label;
    loss += ((z + std::abs(z)) / 2) - (z * label) + log_one_plus(e);
  }
  totals[samples.features] += loss;

  for (std::size_t j = 0; j < samples.features; ++j) {
    const float* feature = samples.x + (j * samples.n) + first;
    // Several independent sums keep the vector units busy.
    const std::size_t quarter = count / 64 * 16;
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
#pragma omp simd reduction(+ : a, b, c, d)
    for (std::size_t i = 0; i < quarter; ++i) {
      a += work[i] * feature[i];
      b += work[i + quarter] * feature[i + quarter];
      c += work[i + (2 * quarter)] * feature[i + (2 * quarter)];
      d += work[i + (3 * quarter)] * feature[i + (3 * quarter)];
    }
    for (std::size_t i = 4 * quarter; i < count; ++i) a += work[i] * feature[i];
    totals[j] += (a + b) + (c + d);
  }
}

void train(const HostData& data, bool threaded) {
  const auto weights = data.array<float>("weights");
  const auto labels = data.array<float>("labels");
  const Samples samples{data.array<float>("x").data(), labels.data(), labels.size(),
                        weights.size()};
  const double rate = data.problem().numbers.at("rate");
  const double decay = data.problem().numbers.at("decay");

  std::ranges::fill(weights, 0.0F);
  for (float& loss : data.array<float>("curve")) {
    std::vector<double> sums(weights.size() + 1);
    double* totals = sums.data();
#pragma omp parallel for schedule(static) reduction(+ : totals[ : sums.size()]) if (threaded)
    for (std::size_t first = 0; first < samples.n; first += kChunk)
      add_chunk(samples, weights.data(), first, totals);
    loss = static_cast<float>(sums.back());
    for (std::size_t j = 0; j < weights.size(); ++j) {
      const double slope =
          (sums[j] / static_cast<double>(samples.n)) + (j == 0 ? 0 : decay * weights[j]);
      weights[j] -= static_cast<float>(rate * slope);
    }
  }
}

const BaselineRegistration kRegistration{
    {"logistic-regression", "serial", [](const HostData& data) { train(data, false); }},
    {"logistic-regression", "OpenMP", [](const HostData& data) { train(data, true); }},
};

}  // namespace lockstep::bench::regression
