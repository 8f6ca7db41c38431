#pragma once

// A model's weights on the host, made up or read from a file, and their way into a Problem.

#include <bit>
#include <numeric>

#include "plan.hpp"

namespace lockstep::language_model {

struct Dimensions {
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t width = 0;
  /// The width inside the MLP.
  std::size_t inner = 0;
  std::size_t vocabulary = 0;
  std::size_t positions = 0;
  float epsilon = 1e-5F;
};

inline constexpr float kLargestHalf = 65504;

/// `type` is f16 or bf16.
inline float widened(ScalarType type, std::uint16_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(Scalar{type, bits}.widened().bits));
}

inline float from_half(std::uint16_t half) { return widened(ScalarType::f16, half); }

/// The nearest half. A model has 10^8 weights, and the general conversion is done in software, so
/// ordinary sizes take a short cut: move the exponent's bias, and round off 13 bits, a tie to even.
inline std::uint16_t to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t size = bits & 0x7FFF'FFFFU;
  if (size < std::bit_cast<std::uint32_t>(0x1p-14F) ||
      size > std::bit_cast<std::uint32_t>(kLargestHalf))
    return static_cast<std::uint16_t>(Scalar::short_float(ScalarType::f16, value).bits);
  const std::uint32_t rebiased = size - ((127U - 15U) << 23U);
  const std::uint32_t rounded = (rebiased + 0xFFFU + ((rebiased >> 13U) & 1U)) >> 13U;
  return static_cast<std::uint16_t>(((bits >> 16U) & 0x8000U) | rounded);
}

struct LinearWeights {
  /// Row by row.
  std::vector<std::uint16_t> halves;
  std::vector<float> biases;

  [[nodiscard]] std::size_t rows() const { return biases.size(); }
  [[nodiscard]] std::size_t columns() const { return halves.size() / rows(); }
};

struct NormWeights {
  std::vector<float> gains, biases;
};

struct LayerWeights {
  NormWeights before_attention, before_mlp;
  LinearWeights to_qkv, from_heads, widen, narrow;
};

struct Weights {
  Dimensions size;
  /// A row is a token's embedding on the way in, and gives its logit on the way out. The biases
  /// are zeros.
  LinearWeights tokens;
  /// An embedding for each position.
  std::vector<float> places;
  std::vector<LayerWeights> layers;
  NormWeights last;

  [[nodiscard]] std::vector<float> token_embedding(std::size_t token) const {
    std::vector<float> row(size.width);
    std::ranges::transform(std::span(tokens.halves).subspan(token * size.width, size.width),
                           row.begin(), from_half);
    return row;
  }
  [[nodiscard]] std::vector<float> position_embedding(std::size_t position) const {
    const auto row = std::span(places).subspan(position * size.width, size.width);
    return {row.begin(), row.end()};
  }
};

/// In the widest model, this many rows of halves fill the 128 MiB that Vulkan guarantees a
/// buffer. They are also within its 65,535 groups, and start each slice of the logits aligned.
inline constexpr std::size_t kPieceRows = 16'384;
inline constexpr std::size_t kMaxWidth = 4096;

inline Linear place(Problem& problem, const LinearWeights& linear) {
  return {problem.input("weights", linear.halves), problem.input("biases", linear.biases)};
}

inline Norm place(Problem& problem, const NormWeights& norm, float epsilon) {
  return {problem.input("gains", norm.gains), problem.input("biases", norm.biases), epsilon};
}

/// Declares all of a model's arrays, with empty caches for `capacity` positions.
inline Model place(Problem& problem, const Weights& weights, std::size_t capacity) {
  const Dimensions& size = weights.size;
  const auto floats = [&](const char* name, std::size_t count) {
    return problem.output<float>(name, count);
  };
  Model model{.heads = size.heads,
              .last = place(problem, weights.last, size.epsilon),
              .stream = floats("stream", size.width),
              .update = floats("update", size.width),
              .normal = floats("normal", size.width),
              .qkv = floats("qkv", 3 * size.width),
              .mixed = floats("mixed", size.width),
              .hidden = floats("hidden", size.inner),
              .logits = floats("logits", size.vocabulary)};
  for (const LayerWeights& layer : weights.layers) {
    model.layers.push_back({place(problem, layer.before_attention, size.epsilon),
                            place(problem, layer.before_mlp, size.epsilon),
                            place(problem, layer.to_qkv),
                            place(problem, layer.from_heads),
                            place(problem, layer.widen),
                            place(problem, layer.narrow),
                            {floats("keys", size.width * capacity),
                             floats("values", capacity * size.width), size.width, capacity}});
  }
  for (std::size_t first = 0; first < size.vocabulary; first += kPieceRows) {
    const std::size_t rows = std::min(kPieceRows, size.vocabulary - first);
    const auto piece =
        std::span(weights.tokens.halves).subspan(first * size.width, rows * size.width);
    model.to_logits.push_back(
        place(problem, LinearWeights{{piece.begin(), piece.end()}, std::vector<float>(rows)}));
  }
  return model;
}

}  // namespace lockstep::language_model
