#pragma once

// GPT-2 on the CPU, in doubles. Each operation can also be done with one of the usual slips, so
// that a wrong result can be explained.

#include <numeric>

#include "weights.hpp"

namespace lockstep::language_model {

using Vector = std::vector<double>;

enum class Slip : std::uint8_t {
  none,
  sample_variance,
  no_epsilon,
  no_gains,
  no_bias,
  bias_after_gelu,
  never_gelu,
  always_gelu,
  pairs_swapped,
  column_major,
  interleaved_heads,
  keys_by_rows,
  without_itself,
  one_too_many,
  unscaled,
  scaled_by_width,
  total_not_rescaled,
  blend_not_rescaled,
};

inline Vector doubles(const std::vector<float>& values) { return {values.begin(), values.end()}; }

inline Vector added(Vector sum, const Vector& other) {
  std::ranges::transform(sum, other, sum.begin(), std::plus());
  return sum;
}

inline Vector normalised(Vector x, const NormWeights& norm, double epsilon,
                         Slip slip = Slip::none) {
  const auto count = static_cast<double>(x.size());
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
  double squares = 0;
  for (const double value : x) squares += (value - mean) * (value - mean);
  const double variance = squares / (slip == Slip::sample_variance ? count - 1 : count);
  const double deviation = std::sqrt(variance + (slip == Slip::no_epsilon ? 0 : epsilon));
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = (x[i] - mean) / deviation;
    if (slip != Slip::no_gains) x[i] = (x[i] * norm.gains[i]) + norm.biases[i];
  }
  return x;
}

inline double gelu(double z) {
  return 0.5 * z * (1 + std::tanh(0.7978845608028654 * (z + (0.044715 * z * z * z))));
}

inline Vector projected(const LinearWeights& linear, const Vector& x, Activation activation,
                        Slip slip = Slip::none) {
  const bool activates =
      slip == Slip::always_gelu || (activation == Activation::gelu && slip != Slip::never_gelu);
  Vector y(linear.rows());
  for (std::size_t row = 0; row < y.size(); ++row) {
    double z = 0;
    for (std::size_t column = 0; column < x.size(); ++column) {
      const std::size_t at =
          slip == Slip::column_major ? (column * y.size()) + row : (row * x.size()) + column;
      z += from_half(linear.halves[slip == Slip::pairs_swapped ? at ^ 1U : at]) * x[column];
    }
    if (slip != Slip::no_bias && slip != Slip::bias_after_gelu) z += linear.biases[row];
    y[row] = (activates ? gelu(z) : z) + (slip == Slip::bias_after_gelu ? linear.biases[row] : 0);
  }
  return y;
}

/// One layer's cache, laid out as on the device.
struct HostCache {
  std::size_t width = 0;
  std::size_t capacity = 0;
  Vector keys = Vector(width * capacity);
  Vector values = Vector(capacity * width);

  void remember(const Vector& qkv, std::size_t position) {
    for (std::size_t i = 0; i < width; ++i) {
      keys[(i * capacity) + position] = qkv[width + i];
      values[(position * width) + i] = qkv[(2 * width) + i];
    }
  }
};

/// The weight of each position's value. Without a slip, that is the softmax of the scores.
inline Vector attention_weights(Vector scores, Slip slip) {
  const double highest = std::ranges::max(scores);
  double so_far = scores.front();
  double total = 0;
  for (std::size_t first = 0; first < scores.size(); first += kGroupSize) {
    const auto tile =
        std::span(scores).subspan(first, std::min<std::size_t>(kGroupSize, scores.size() - first));
    so_far = std::max(so_far, std::ranges::max(tile));
    for (double& score : tile) {
      total += std::exp(score - (slip == Slip::total_not_rescaled ? so_far : highest));
      score = std::exp(score - (slip == Slip::blend_not_rescaled ? so_far : highest));
    }
  }
  for (double& weight : scores) weight /= total;
  return scores;
}

inline Vector attended(const Vector& qkv, const HostCache& cache, std::size_t heads,
                       std::size_t position, Slip slip = Slip::none) {
  const std::size_t head_size = cache.width / heads;
  std::size_t count = position + 1;
  if (slip == Slip::without_itself) count = std::max<std::size_t>(position, 1);
  if (slip == Slip::one_too_many) count = std::min(position + 2, cache.capacity);
  const auto length = static_cast<double>(slip == Slip::scaled_by_width ? cache.width : head_size);
  const double scale = slip == Slip::unscaled ? 1 : 1 / std::sqrt(length);

  Vector mixed(cache.width);
  for (std::size_t head = 0; head < heads; ++head) {
    const auto element = [&](std::size_t d) {
      return slip == Slip::interleaved_heads ? (d * heads) + head : (head * head_size) + d;
    };
    Vector scores(count);
    for (std::size_t d = 0; d < head_size; ++d) {
      const std::size_t i = element(d);
      for (std::size_t p = 0; p < count; ++p) {
        const std::size_t at =
            slip == Slip::keys_by_rows ? (p * cache.width) + i : (i * cache.capacity) + p;
        scores[p] += scale * qkv[i] * cache.keys[at];
      }
    }
    const Vector weights = attention_weights(scores, slip);
    for (std::size_t p = 0; p < count; ++p) {
      for (std::size_t d = 0; d < head_size; ++d)
        mixed[element(d)] += weights[p] * cache.values[(p * cache.width) + element(d)];
    }
  }
  return mixed;
}

/// The logits after each of `tokens`, one row after another.
inline Vector all_logits(const Weights& weights, const std::vector<std::uint32_t>& tokens) {
  const Dimensions& size = weights.size;
  std::vector<HostCache> caches(size.layers, HostCache{size.width, tokens.size()});
  Vector logits;
  for (std::size_t position = 0; position < tokens.size(); ++position) {
    Vector stream = added(doubles(weights.token_embedding(tokens[position])),
                          doubles(weights.position_embedding(position)));
    for (std::size_t index = 0; index < size.layers; ++index) {
      const LayerWeights& layer = weights.layers[index];
      const Vector qkv = projected(
          layer.to_qkv, normalised(stream, layer.before_attention, size.epsilon), Activation::none);
      caches[index].remember(qkv, position);
      const Vector mixed = attended(qkv, caches[index], size.heads, position);
      stream = added(stream, projected(layer.from_heads, mixed, Activation::none));
      const Vector hidden = projected(
          layer.widen, normalised(stream, layer.before_mlp, size.epsilon), Activation::gelu);
      stream = added(stream, projected(layer.narrow, hidden, Activation::none));
    }
    const Vector row =
        projected(weights.tokens, normalised(stream, weights.last, size.epsilon), Activation::none);
    logits.insert(logits.end(), row.begin(), row.end());
  }
  return logits;
}

}  // namespace lockstep::language_model
