#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike. forward() is all of GPT-2.

#include "course/lesson.hpp"

namespace lockstep::language_model {

inline constexpr std::uint32_t kGroupSize = 64;

using Floats = Array<float>;

/// A matrix of halves, row by row, and a bias for each row.
struct Linear {
  Array<std::uint16_t> weights;
  Floats biases;
};

struct Norm {
  Floats gains, biases;
  float epsilon = 0;
};

/// One layer's keys and values, with room for `capacity` positions.
struct Cache {
  Floats keys, values;
  std::size_t width = 0, capacity = 0;
};

enum class Activation : std::uint8_t { none, gelu };

/// The four launches. The tuned versions replace some of them.
struct Kernels {
  Plan* plan;
  /// Leads from the plan's folder to these kernels.
  std::string folder;

  explicit Kernels(Plan& recording, std::string path = "")
      : plan(&recording), folder(std::move(path)) {}
  virtual ~Kernels() = default;

  [[nodiscard]] Plan::Launcher kernel(const char* name) const {
    return plan->kernel(folder + name, {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  }

  /// Step 1: one group.
  virtual void normalise(Floats stream, Floats update, const Norm& norm, Floats normal) const {
    kernel("normalise")
        .launch({{1}, {kGroupSize}}, stream, update, norm.gains, norm.biases, normal,
                u32(stream.size), norm.epsilon);
  }

  /// Step 2: a group for each row.
  virtual void project(const Linear& linear, Floats x, Floats y, Activation activation) const {
    kernel("project").launch({{u32(y.size)}, {kGroupSize}}, linear.weights, linear.biases, x, y,
                             u32(x.size), static_cast<std::uint32_t>(activation));
  }

  /// Step 3: a thread for each element of the key.
  void remember(Floats qkv, const Cache& cache, std::size_t position) const {
    kernel("remember")
        .launch(cover(cache.width, kGroupSize), qkv, cache.keys, cache.values, u32(cache.width),
                u32(cache.capacity), u32(position));
  }

  /// Step 4: a group for each head.
  void attend(Floats qkv, const Cache& cache, std::size_t heads, std::size_t position,
              Floats mixed) const {
    kernel("attend").launch({{u32(heads)}, {kGroupSize}}, qkv, cache.keys, cache.values, mixed,
                            u32(cache.width), u32(cache.width / heads), u32(cache.capacity),
                            u32(position));
  }
};

struct Layer {
  Norm before_attention, before_mlp;
  Linear to_qkv, from_heads, widen, narrow;
  Cache cache;
};

/// The weights, and the vectors that a token passes through.
struct Model {
  std::size_t heads = 0;
  std::vector<Layer> layers;
  Norm last;
  /// The matrix with a row for each token of the vocabulary, in pieces that any device can hold.
  std::vector<Linear> to_logits;
  Floats stream, update, normal, qkv, mixed, hidden, logits;
};

/// Step 5: one token. The host has put its embedding in `stream`, and its position's in `update`.
inline void forward(const Kernels& run, const Model& m, std::size_t position) {
  for (const Layer& layer : m.layers) {
    run.normalise(m.stream, m.update, layer.before_attention, m.normal);
    run.project(layer.to_qkv, m.normal, m.qkv, Activation::none);
    run.remember(m.qkv, layer.cache, position);
    run.attend(m.qkv, layer.cache, m.heads, position, m.mixed);
    run.project(layer.from_heads, m.mixed, m.update, Activation::none);

    run.normalise(m.stream, m.update, layer.before_mlp, m.normal);
    run.project(layer.widen, m.normal, m.hidden, Activation::gelu);
    run.project(layer.narrow, m.hidden, m.update, Activation::none);
  }
}

/// After forward(): a score for each token that might come next.
inline void predict(const Kernels& run, const Model& m) {
  run.normalise(m.stream, m.update, m.last, m.normal);
  std::size_t first = 0;
  for (const Linear& piece : m.to_logits) {
    run.project(piece, m.normal, m.logits.slice(first, piece.biases.size), Activation::none);
    first += piece.biases.size;
  }
}

}  // namespace lockstep::language_model
