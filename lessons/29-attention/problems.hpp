#pragma once

#include <bit>

#include "../26-softmax/hard_case.hpp"
#include "compute/memory.hpp"
#include "plan.hpp"
#include "reference.hpp"

namespace lockstep::attention {

inline constexpr const char* kAlone = "a token by itself";
inline constexpr const char* kFarScores = "scores near 200 and -200";

/// A case is the queries by the keys, so that `bench --size` counts one head's scores.
inline Case sequence(std::size_t tokens, std::size_t heads, std::string flavour = {}) {
  return {tokens, tokens, heads, std::move(flavour)};
}

inline Inputs random_inputs(Problem& problem) {
  const std::size_t tokens = problem.size.x;
  const std::size_t count = problem.size.z * tokens * kHeadSize;
  Inputs inputs{tokens, problem.random.uniform<float>(count, -4, 4),
                problem.random.uniform<float>(count, -1, 1),
                problem.random.uniform<float>(count, -1, 1)};
  if (problem.size.flavour != kFarScores) return inputs;
  for (std::size_t row = 0; row < count / kHeadSize; ++row) {
    inputs.q[row * kHeadSize] = row % 2 == 0 ? 34 : -34;
    inputs.k[row * kHeadSize] = 34;
  }
  return inputs;
}

inline bool is_unwritten(float value) { return std::bit_cast<std::uint32_t>(value) == kPoisonWord; }

/// Step 1. The answer holds infinities, which no bound can judge, so a rule does.
struct ScoreProblem : AttentionData {
  Array<float> scores;

  explicit ScoreProblem(Problem& problem)
      : AttentionData{.heads = problem.size.z, .tokens = problem.size.x} {
    const Inputs inputs = random_inputs(problem);
    q = problem.input("q", inputs.q);
    k = problem.input("k", inputs.k);
    scores = problem.output<float>("scores", heads * tokens * tokens);
    problem.require([inputs, array = scores](const Results& results) {
      return first_fault(inputs, results[array]);
    });
  }

 private:
  static std::optional<std::string> first_fault(const Inputs& inputs, std::span<const float> got) {
    const std::size_t length = inputs.tokens;
    const double bound = inputs.score_bound();
    for (std::size_t i = 0; i < got.size(); ++i) {
      const std::size_t row = i / length;
      const std::size_t query = row % length;
      const std::size_t key = i % length;
      const double wanted = key > query ? -std::numeric_limits<double>::infinity()
                                        : inputs.score(row, row - query + key);
      if (got[i] == wanted || std::abs(got[i] - wanted) <= bound) continue;
      const std::string start =
          fmt::format("In head {}, the score of query {} for key {} should be {}", row / length,
                      query, key, static_cast<float>(wanted));
      if (is_unwritten(got[i])) {
        return start +
               ", but was never written. Every element of `scores` needs a value, masked or not.";
      }
      return fmt::format("{}, but is {}. {}", start, got[i], cause(inputs, row, key, got[i]));
    }
    return {};
  }

  static std::string cause(const Inputs& inputs, std::size_t row, std::size_t key, double got) {
    const std::size_t query = row % inputs.tokens;
    const auto is_near = [&](double value) { return std::abs(got - value) <= 1e-3; };
    if (key > query && got == 0) return "A score of 0 still gets a weight. Mask with -INFINITY.";
    if (key > query) return "A query must not see a later key: mask wherever key > query.";
    if (std::isinf(got))
      return "A query sees itself and every earlier key: mask only where key > query.";
    if (is_near(inputs.score(row, row - query + key) / scale()))
      return "That is the dot product itself. Multiply it by `scale`.";
    if (is_near(inputs.score(row, key)) || is_near(inputs.score(query, key)))
      return "That comes from head 0. This head's rows of `q` and `k` start at row `before`.";
    return "Element d of a token's row is at (before + token) * HEAD_SIZE + d, in `q` and in `k`.";
  }
};

/// Steps 2 and 3.
struct AttentionProblem : AttentionData {
  explicit AttentionProblem(Problem& problem)
      : AttentionData{.heads = problem.size.z, .tokens = problem.size.x} {
    const Inputs inputs = random_inputs(problem);
    q = problem.input("q", inputs.q);
    k = problem.input("k", inputs.k);
    v = problem.input("v", inputs.v);
    o = problem.output<float>("o", q.size);
    problem.bytes_moved = 4.0 * sizeof(float) * static_cast<double>(q.size);
    // Two multiply-adds for each element of each key that is not masked.
    problem.flops = 2.0 * static_cast<double>(q.size * (tokens + 1));

    if (problem.size.flavour == kAlone) {
      require_a_number(problem);
    } else if (problem.size.flavour == kFarScores) {
      softmax::expect_or_blame(
          problem, o, inputs.attend(), {inputs.result_bound()},
          "The exponentials of these scores overflow or vanish, unless the largest score so far is "
          "subtracted first. Start that at -FLT_MAX, and not at 0.");
    } else {
      Expectation& wanted = problem.expect(o, inputs.attend(), {inputs.result_bound()});
      wanted.in_rows_of(kHeadSize);
      if (tokens <= 2 * std::size_t{kTile} && heads == 2) name_suspects(wanted, inputs);
    }
  }

 private:
  /// A mask that hides the diagonal gives NaN, which no suspect could match, so it is looked for
  /// first. Other faults are left to the next case, where they show more clearly.
  void require_a_number(Problem& problem) const {
    problem.require([array = o](const Results& results) -> std::optional<std::string> {
      const float got = results[array][0];
      if (std::isfinite(got) || is_unwritten(got)) return {};
      return fmt::format(
          "With one token, `o` should be that token's value, but o[0] is {}. If no key was "
          "counted, "
          "that is 0 / 0: a query sees itself too, so the keys run up to and including `query`.",
          got);
    });
  }

  static void name_suspects(Expectation& wanted, const Inputs& inputs) {
    using enum Fault;
    const std::vector<std::pair<Fault, const char*>> suspects{
        {stale_sum,
         "The sum of the weights was not rescaled when the maximum rose. Multiply it by "
         "exp(old maximum - new maximum), as you do the blend."},
        {stale_blend,
         "The blend of the values was not rescaled when the maximum rose. Its weights were "
         "measured "
         "from the old maximum too, so it shrinks by the same factor as their sum."},
        {stale_both,
         "Nothing was rescaled when the maximum rose. Multiply both the sum and the blend by "
         "exp(old maximum - new maximum), before the maximum is replaced."},
        {undivided, "The blend was never divided by the sum of the weights."},
        {sees_next, "The mask is off by one: each query also sees the key after its own."},
        {unmasked, "Each query sees every key. It may see only those up to its own."},
        {unscaled, "The scores were not multiplied by `scale`."},
        {scaled_twice,
         "The scores were multiplied by `scale` twice. The starter has already scaled `own`."},
        {first_head,
         "Every head used the keys and values of head 0. This head's rows start at row `before`."}};
    for (const auto& [fault, explanation] : suspects)
      wanted.suspect(inputs.attend(fault), explanation);
  }
};

}  // namespace lockstep::attention
