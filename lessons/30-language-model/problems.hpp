#pragma once

// Each step's inputs and right answers, and what its usual wrong answers mean.

#include "reference.hpp"

namespace lockstep::language_model {

inline constexpr const char* kFlat = "all elements nearly equal";
inline constexpr const char* kWithGelu = "with gelu";
inline constexpr const char* kLargeScores = "large scores";
inline constexpr const char* kFull = "the cache's last position";

inline std::size_t heads_of(const Case& size) {
  return narrow<std::size_t>(size.settings.at("heads"));
}

inline std::size_t width_of(const Case& size) {
  return heads_of(size) * narrow<std::size_t>(size.settings.at("head_size"));
}

inline double largest(const Vector& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

/// Each weight is a multiple of 1/1024, which a half holds exactly and no device flushes to zero.
/// Their size keeps the outputs about as large as the inputs.
inline LinearWeights random_linear(Random& random, std::size_t rows, std::size_t columns) {
  const int reach =
      std::min(1024, static_cast<int>(1800 / std::sqrt(static_cast<double>(columns))));
  LinearWeights linear{std::vector<std::uint16_t>(rows * columns),
                       random.uniform<float>(rows, -0.5F, 0.5F)};
  for (std::uint16_t& half : linear.halves)
    half = to_half(static_cast<float>(random.between(-reach, reach)) / 1024);
  return linear;
}

inline NormWeights random_norm(Random& random, std::size_t width) {
  return {random.uniform<float>(width, 0.5F, 1.5F), random.uniform<float>(width, -0.5F, 0.5F)};
}

inline Weights random_weights(Random& random, const Dimensions& size) {
  Weights weights{.size = size,
                  .tokens = random_linear(random, size.vocabulary, size.width),
                  .places = random.uniform<float>(size.positions * size.width, -0.5F, 0.5F),
                  .last = random_norm(random, size.width)};
  std::ranges::fill(weights.tokens.biases, 0.0F);
  while (weights.layers.size() < size.layers) {
    weights.layers.push_back({random_norm(random, size.width), random_norm(random, size.width),
                              random_linear(random, 3 * size.width, size.width),
                              random_linear(random, size.width, size.width),
                              random_linear(random, size.inner, size.width),
                              random_linear(random, size.width, size.inner)});
  }
  return weights;
}

/// x is the width.
struct NormaliseProblem {
  Floats stream, update, normal;
  Norm norm;

  explicit NormaliseProblem(Problem& problem) {
    const std::size_t width = problem.size.x;
    // A flat stream has a variance below epsilon. The inputs are whole multiples of this step, so
    // that their sums are exact.
    const float step = problem.size.flavour == kFlat ? 0x1p-17F : 0x1p-7F;
    const auto draw = [&] {
      std::vector<float> values = problem.random.whole<float>(width, -200, 300);
      for (float& value : values) value *= step;
      return values;
    };
    const std::vector<float> before = draw();
    const std::vector<float> change = draw();
    const NormWeights weights = random_norm(problem.random, width);
    stream = problem.accumulator("stream", before);
    update = problem.input("update", change);
    norm = place(problem, weights, Dimensions{}.epsilon);
    normal = problem.output<float>("normal", width);

    const Vector sum = added(doubles(before), doubles(change));
    const auto answer = [&](Slip slip) { return normalised(sum, weights, norm.epsilon, slip); };
    const Vector right = answer(Slip::none);
    problem.expect(stream, sum, {0.0})
        .suspect(doubles(before),
                 "`stream` is unchanged. Store stream + update back into it: the next layer adds "
                 "to that sum.")
        .suspect(right,
                 "`stream` holds the normalised vector. It must keep the plain sum, and only "
                 "`normal` is normalised.");
    problem
        .expect(normal, right,
                {rounding_bound<float>(static_cast<double>(width) + 32, largest(right) + 4)})
        .suspect(normalised(doubles(before), weights, norm.epsilon),
                 "This is the old `stream`, normalised. Add `update` first.")
        .suspect(
            answer(Slip::sample_variance),
            "The squares were divided by width - 1. Layer normalisation divides them by `width`.")
        .suspect(answer(Slip::no_epsilon),
                 "`epsilon` is missing. Add it to the variance, inside the square root.")
        .suspect(answer(Slip::no_gains),
                 "The gains and biases are missing. Multiply each element by its gain, and add its "
                 "bias.");
  }
};

/// x is the rows, and y the columns.
struct ProjectProblem {
  Linear linear;
  Floats x, y;
  Activation activation;

  explicit ProjectProblem(Problem& problem)
      : activation(problem.size.flavour == kWithGelu ? Activation::gelu : Activation::none) {
    const LinearWeights weights = random_linear(problem.random, problem.size.x, problem.size.y);
    // With whole inputs the products add up exactly, in any order.
    const std::vector<float> input = problem.random.whole<float>(problem.size.y, -3, 3);
    linear = place(problem, weights);
    x = problem.input("x", input);
    y = problem.output<float>("y", problem.size.x);

    const auto answer = [&](Slip slip) {
      return projected(weights, doubles(input), activation, slip);
    };
    // Vulkan's tanh is as loose as the exp of 10 that it may be built from.
    const double bound = rounding_bound<float>(64, largest(answer(Slip::never_gelu)) + 1);
    Expectation& expected = problem.expect(y, answer(Slip::none), {bound});
    if (!problem.is_small()) return;
    expected
        .suspect(answer(Slip::no_bias),
                 "The bias is missing. Add biases[row] once, to the row's whole sum.")
        .suspect(answer(Slip::bias_after_gelu), "The bias was added after gelu. Add it first.")
        .suspect(answer(Slip::never_gelu),
                 "`activate` is 1 here, so each result must go through gelu.")
        .suspect(answer(Slip::always_gelu), "`activate` is 0 here, so gelu must be left out.")
        .suspect(answer(Slip::pairs_swapped),
                 "The halves of each pair are swapped. The first, .x, belongs to x[2 * pair].")
        .suspect(answer(Slip::column_major),
                 "The weights were read column by column. They are stored row by row.");
  }
};

/// A cache that is full of earlier values, so that a wrong position cannot pass. x is the position.
struct CacheProblem {
  std::size_t position, heads;
  Cache cache;
  Floats qkv;

 protected:
  explicit CacheProblem(const Case& size)
      : position(size.x),
        heads(heads_of(size)),
        cache{.width = width_of(size),
              .capacity = size.flavour == kFull ? size.x + 1 : round_up(size.x + 2, 32)} {}
};

struct RememberProblem : CacheProblem {
  explicit RememberProblem(Problem& problem) : CacheProblem(problem.size) {
    const std::size_t width = cache.width;
    const std::vector<float> newest = problem.random.whole<float>(3 * width, 1000, 9999);
    const std::vector<float> keys = problem.random.whole<float>(width * cache.capacity, 1, 999);
    const std::vector<float> values = problem.random.whole<float>(keys.size(), 1, 999);
    qkv = problem.input("qkv", newest);
    cache.keys = problem.accumulator("keys", keys);
    cache.values = problem.accumulator("values", values);

    // `turns` moves the thirds of qkv round, so that the wrong ones are stored.
    const auto stored = [&](std::size_t at, std::size_t turns = 0) {
      Vector turned = doubles(newest);
      std::ranges::rotate(turned, turned.begin() + static_cast<std::ptrdiff_t>(turns * width));
      HostCache after{width, cache.capacity, doubles(keys), doubles(values)};
      if (at < cache.capacity) after.remember(turned, at);
      return after;
    };
    const auto expect = [&](Floats array, Vector HostCache::* part) -> Expectation& {
      const char* thirds =
          "This is the wrong third of `qkv`. The key starts at `width`, and the value at 2 * "
          "width.";
      return problem.expect(array, stored(position).*part, {0.0})
          .suspect(stored(cache.capacity).*part,
                   "Nothing was stored. Each thread copies one element of the key, and one of the "
                   "value.")
          .suspect(stored(position + 1).*part,
                   "It was stored one position too late. Positions count from 0, and `position` is "
                   "the new token's own.")
          .suspect(stored(position - 1).*part,
                   "It was stored one position too early, over the token before. `position` is the "
                   "new token's own.")
          .suspect(stored(position, 1).*part, thirds)
          .suspect(stored(position, 2).*part, thirds);
    };
    Vector key_as_row = doubles(keys);
    Vector value_as_column = doubles(values);
    for (std::size_t i = 0; i < width; ++i) {
      key_as_row[(position * width) + i] = newest[width + i];
      value_as_column[(i * cache.capacity) + position] = newest[(2 * width) + i];
    }
    expect(cache.keys, &HostCache::keys)
        .in_rows_of(cache.capacity)
        .suspect(key_as_row,
                 "The key was stored as a row. In `keys` it is a column: element i goes in row i, "
                 "and rows are `capacity` long.");
    expect(cache.values, &HostCache::values)
        .in_rows_of(width)
        .suspect(value_as_column,
                 "The value was stored as a column. In `values` it is a row, and rows are `width` "
                 "long.");
  }
};

struct AttendProblem : CacheProblem {
  Floats mixed;

  explicit AttendProblem(Problem& problem) : CacheProblem(problem.size) {
    const std::size_t width = cache.width;
    const std::size_t head_size = width / heads;
    std::vector<float> newest = problem.random.whole<float>(3 * width, -2, 2);
    std::vector<float> keys = problem.random.whole<float>(width * cache.capacity, -1, 1);
    const std::vector<float> values = problem.random.uniform<float>(keys.size(), -1, 1);
    for (std::size_t i = 0; i < width; ++i) {
      // Every score rises by hundreds, and the softmax stays as it was.
      const bool lifts = problem.size.flavour == kLargeScores && i % head_size == 0;
      const auto row = std::span(keys).subspan(i * cache.capacity, cache.capacity);
      if (lifts) {
        newest[i] = 2;
        for (float& key : row) key += 300;
      } else if (i < head_size) {
        // In head 0 the newest token has the highest score, so the maximum rises in the last tile.
        if (i == 0) newest[i] = 2;
        row[position] = i == 0 ? 2 : std::clamp(newest[i], -1.0F, 1.0F);
      }
    }
    qkv = problem.input("qkv", newest);
    cache.keys = problem.input("keys", keys);
    cache.values = problem.input("values", values);
    mixed = problem.output<float>("mixed", width);

    const HostCache host{width, cache.capacity, doubles(keys), doubles(values)};
    const auto answer = [&](Slip slip) {
      return attended(doubles(newest), host, heads, position, slip);
    };
    // A score's absolute error becomes its weight's relative error.
    const double score = (problem.size.flavour == kLargeScores ? 600.0 : 0.0) +
                         (2.0 * static_cast<double>(head_size));
    const double roundings = (16 * score / std::sqrt(static_cast<double>(head_size))) +
                             (2.0 * static_cast<double>(position)) + 64;
    Expectation& expected =
        problem.expect(mixed, answer(Slip::none), {rounding_bound<float>(roundings, 1)})
            .in_rows_of(head_size);
    // Mistakes show on the small cases.
    if (keys.size() > 20'000) return;
    for (const auto& [slip, explanation] : kSlips) expected.suspect(answer(slip), explanation);
  }

 private:
  static constexpr std::array<std::pair<Slip, const char*>, 8> kSlips{{
      {Slip::interleaved_heads,
       "The heads are interleaved, as if head h owned every element i with i % heads == h. It owns "
       "the `head_size` neighbours that start at h * head_size."},
      {Slip::keys_by_rows,
       "The keys were read as rows. Element i of position p is keys[i * capacity + p]."},
      {Slip::without_itself,
       "The newest position is left out. A token attends to itself too, so there are position + 1 "
       "of them."},
      {Slip::one_too_many,
       "One position too many was used. The last is `position`, and the cache beyond it holds "
       "nothing yet."},
      {Slip::unscaled, "The scores are not scaled. Divide each by the square root of `head_size`."},
      {Slip::scaled_by_width,
       "The scores were divided by the square root of `width`. Use `head_size`, the length of the "
       "dot product."},
      {Slip::total_not_rescaled,
       "The sum of the weights was not rescaled when the maximum rose. Multiply it by exp(old "
       "maximum - new maximum)."},
      {Slip::blend_not_rescaled,
       "The weighted sum of the values was not rescaled when the maximum rose. It shrinks by the "
       "same factor as the sum of the weights."},
  }};
};

/// A random model reads some random tokens. x is how many.
struct ModelProblem {
  /// Logits are near 1, and a float's rounding leaves them within 1e-5. A strict bound through
  /// every layer would be too wide to catch anything, and steps 1 to 4 have strict ones.
  static constexpr double kTolerance = 1e-3;

  Model model;
  Floats embeddings, places, logits;

  explicit ModelProblem(Problem& problem) {
    const std::size_t count = problem.size.x;
    const std::size_t width = width_of(problem.size);
    const Dimensions size{.layers = 2,
                          .heads = heads_of(problem.size),
                          .width = width,
                          .inner = 4 * width,
                          .vocabulary = 37,
                          .positions = count};
    const Weights weights = random_weights(problem.random, size);
    const auto tokens = problem.random.uniform<std::uint32_t>(count, 0, u32(size.vocabulary - 1));
    std::vector<float> rows;
    for (const std::uint32_t token : tokens)
      std::ranges::copy(weights.token_embedding(token), std::back_inserter(rows));

    model = place(problem, weights, count);
    embeddings = problem.input("embeddings", rows);
    places = problem.input("places", weights.places);
    logits = problem.output<float>("logits", count * size.vocabulary);
    problem.expect(logits, all_logits(weights, tokens), {kTolerance}).in_rows_of(size.vocabulary);
  }

  /// Leaves a row of `logits` for each token.
  void read_tokens(const Kernels& run) const {
    const std::size_t width = model.stream.size;
    for (std::size_t position = 0; position < places.size / width; ++position) {
      run.plan->copy(embeddings.slice(position * width, width), model.stream);
      run.plan->copy(places.slice(position * width, width), model.update);
      forward(run, model, position);
      predict(run, model);
      run.plan->copy(model.logits, logits.slice(position * model.logits.size, model.logits.size));
    }
  }
};

}  // namespace lockstep::language_model
