#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace lockstep::cudart::random_numbers {

inline constexpr std::size_t kMaxDimensions = 20'000;

/// One dimension of a Sobol sequence, in fractions of 2^64.
struct SobolDimension {
  std::array<std::uint64_t, 64> directions{};
  std::uint64_t scramble = 0;

  [[nodiscard]] std::uint64_t point(std::uint64_t index) const;
};

/// One for each primitive polynomial in turn. The first directions of each are drawn at random, and
/// are not the ones that Joe and Kuo searched for.
std::vector<SobolDimension> sobol_dimensions(std::size_t count);

}  // namespace lockstep::cudart::random_numbers
