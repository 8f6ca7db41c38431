#pragma once

// How the host narrows the weights, and what the narrow ones stand for.

#include <bit>

#include "plan.hpp"

namespace lockstep::low_precision {

/// A half's exponent has a bias of 15 and a float's 127. Multiplying by this moves one to the
/// other.
inline constexpr float kBetweenBiases = 0x1p112F;

/// The nearest half to a value within its range. Those below its least normal number become zero,
/// since Vulkan lets a device read them so.
inline std::uint16_t to_half(float value) {
  if (std::abs(value) < 0x1p-14F) return 0;
  const auto bits = std::bit_cast<std::uint32_t>(std::abs(value) / kBetweenBiases);
  const std::uint32_t rounded = (bits + 0xFFFU + ((bits >> 13U) & 1U)) >> 13U;
  return static_cast<std::uint16_t>(rounded | (value < 0 ? 0x8000U : 0U));
}

inline float from_half(std::uint32_t bits) {
  return std::bit_cast<float>(((bits & 0x8000U) << 16U) | ((bits & 0x7FFFU) << 13U)) *
         kBetweenBiases;
}

/// Weights as signed bytes, four to a word, with a scale for each block.
struct Quantised {
  std::vector<std::uint32_t> words;
  std::vector<float> scales;

  /// Appends a whole number of blocks. The largest weight of each becomes 127 or -127.
  void add(std::span<const float> weights) {
    for (std::size_t first = 0; first < weights.size(); first += kBlock) {
      float largest = std::numeric_limits<float>::min();
      for (const float weight : weights.subspan(first, kBlock))
        largest = std::max(largest, std::abs(weight));
      const float scale = scales.emplace_back(largest / 127);
      for (std::size_t i = first; i < first + kBlock; ++i) {
        if (i % 4 == 0) words.push_back(0);
        const auto level = static_cast<std::uint8_t>(std::lrint(weights[i] / scale));
        words.back() |= std::uint32_t{level} << (8 * (i % 4));
      }
    }
  }

  [[nodiscard]] std::uint8_t byte(std::size_t i) const {
    return static_cast<std::uint8_t>(words[i / 4] >> (8 * (i % 4)));
  }
  [[nodiscard]] double level(std::size_t i) const { return static_cast<std::int8_t>(byte(i)); }
};

}  // namespace lockstep::low_precision
