#pragma once

// Attention on the CPU, rightly and with the usual faults.

#include <array>

#include "plan.hpp"

namespace lockstep::attention {

enum class Fault : std::uint8_t {
  none,
  unscaled,
  scaled_twice,
  unmasked,
  sees_next,
  first_head,
  stale_sum,
  stale_blend,
  stale_both,
  undivided,
};

/// Each array is heads x tokens x kHeadSize. A row is one token of one head.
struct Inputs {
  std::size_t tokens = 0;
  std::vector<float> q;
  std::vector<float> k;
  std::vector<float> v;

  [[nodiscard]] double score(std::size_t query_row, std::size_t key_row) const {
    double sum = 0;
    for (std::size_t d = 0; d < kHeadSize; ++d)
      sum += double{q[(query_row * kHeadSize) + d]} * k[(key_row * kHeadSize) + d];
    return sum * scale();
  }

  /// The most that rounding changes any score.
  [[nodiscard]] double score_bound() const {
    std::array<double, kHeadSize> most_q{};
    std::array<double, kHeadSize> most_k{};
    for (std::size_t i = 0; i < q.size(); ++i) {
      most_q[i % kHeadSize] = std::max<double>(most_q[i % kHeadSize], std::abs(q[i]));
      most_k[i % kHeadSize] = std::max<double>(most_k[i % kHeadSize], std::abs(k[i]));
    }
    double magnitude = 0;
    for (std::size_t d = 0; d < kHeadSize; ++d) magnitude += most_q[d] * most_k[d] * scale();
    return rounding_bound<float>(kHeadSize + 2, magnitude);
  }

  /// The same for any result, where no value is above 1. An error in a score is a relative one in
  /// its weight, and each key brings a rescaling and an addition to both sums.
  [[nodiscard]] double result_bound() const {
    return (2 * score_bound()) + rounding_bound<float>((10 * static_cast<double>(tokens)) + 64, 1);
  }

  [[nodiscard]] std::vector<double> attend(Fault fault = Fault::none) const {
    std::vector<double> o(q.size());
    for (std::size_t row = 0; row < q.size() / kHeadSize; ++row)
      attend_row(row, fault, std::span(o).subspan(row * kHeadSize, kHeadSize));
    return o;
  }

 private:
  void attend_row(std::size_t row, Fault fault, std::span<double> blended) const {
    using enum Fault;
    const std::size_t query = row % tokens;
    const std::size_t before = fault == first_head ? 0 : row - query;
    const std::size_t keys = fault == unmasked ? tokens : query + (fault == sees_next ? 2 : 1);
    double largest = std::numeric_limits<double>::lowest();
    double sum = 0;
    for (std::size_t key = 0; key < keys; ++key) {
      // Past the last token, a tile holds zeros.
      double own = key < tokens ? score(row, before + key) : 0;
      if (fault == unscaled) own /= scale();
      if (fault == scaled_twice) own *= scale();
      if (own > largest) {
        const double shrink = std::exp(largest - own);
        if (fault != stale_sum && fault != stale_both) sum *= shrink;
        if (fault != stale_blend && fault != stale_both) {
          for (double& element : blended) element *= shrink;
        }
        largest = own;
      }
      const double weight = std::exp(own - largest);
      sum += weight;
      if (key == tokens) break;
      for (std::size_t d = 0; d < kHeadSize; ++d)
        blended[d] += weight * v[((before + key) * kHeadSize) + d];
    }
    if (fault == undivided) return;
    for (double& element : blended) element /= sum;
  }
};

}  // namespace lockstep::attention
