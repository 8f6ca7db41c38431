#pragma once

// How the next token is chosen from the logits.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "course/random.hpp"

namespace lockstep::language_model {

struct Sampling {
  /// The logits are divided by this before the softmax. At 0 the highest is always taken.
  double temperature = 0;
  /// Only this many of the highest take part.
  std::size_t top = 1;

  [[nodiscard]] std::uint32_t choose(const std::vector<float>& logits, Random& random) const {
    std::vector<std::uint32_t> tokens(logits.size());
    std::iota(tokens.begin(), tokens.end(), 0U);
    const std::size_t kept = std::min(top, tokens.size());
    std::ranges::partial_sort(tokens, tokens.begin() + static_cast<std::ptrdiff_t>(kept),
                              std::greater(), [&](std::uint32_t token) { return logits[token]; });
    if (temperature == 0) return tokens.front();

    std::vector<double> running(kept);
    double total = 0;
    for (std::size_t i = 0; i < kept; ++i) {
      total += std::exp((logits[tokens[i]] - logits[tokens.front()]) / temperature);
      running[i] = total;
    }
    const auto drawn = std::ranges::lower_bound(running, random.between(0.0, total));
    return tokens[static_cast<std::size_t>(drawn - running.begin())];
  }
};

}  // namespace lockstep::language_model
