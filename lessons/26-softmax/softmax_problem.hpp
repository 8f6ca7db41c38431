#pragma once

// The problem of steps 1 and 2.

#include "hard_case.hpp"
#include "plan.hpp"

namespace lockstep::softmax {

inline constexpr const char* kHigh = "scores up to 1000";
inline constexpr const char* kLow = "scores near -1000";
inline constexpr const char* kPartlyMasked = "some scores of -inf";
inline constexpr const char* kAllMasked = "a row that is all -inf";

struct SoftmaxProblem : SoftmaxData {
  explicit SoftmaxProblem(Problem& problem)
      : SoftmaxData{.rows = problem.size.x, .columns = problem.size.y} {
    const std::vector<float> scores = scores_for(problem);
    x = problem.input("x", scores);
    y = problem.output<float>("y", scores.size());
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(scores.size());

    std::vector<double> answer(scores.size());
    std::vector<double> bounds(scores.size());
    for (std::size_t first = 0; first < scores.size(); first += columns) {
      const auto row = std::span(scores).subspan(first, columns);
      const double largest = std::max(std::ranges::max(row), kLowest);
      double sum = 0;
      for (std::size_t c = 0; c < columns; ++c) {
        answer[first + c] = std::exp(row[c] - largest);
        sum += answer[first + c];
      }
      for (std::size_t c = 0; c < columns; ++c) {
        if (sum > 0) answer[first + c] /= sum;
        // The sum in any order, its rescalings, and an exp() that is worse the further it is from
        // 0.
        const double distance = std::min(largest - row[c], 100.0);
        const double roundings = static_cast<double>(columns) + 128 + (4 * distance);
        bounds[first + c] = 2 * rounding_bound<float>(roundings, answer[first + c]);
      }
    }

    if (!problem.size.flavour.empty()) {
      expect_or_blame(problem, y, answer, bounds, cause_in(problem.size.flavour));
      return;
    }
    Expectation& wanted = problem.expect(y, std::move(answer), std::move(bounds));
    wanted.in_rows_of(columns);
    if (problem.is_small()) name_suspects(wanted, scores);
  }

 private:
  static constexpr float kLowest = std::numeric_limits<float>::lowest();

  enum class Fault : std::uint8_t { undivided, own_sum, stale_in_loop, stale_in_merge };

  /// What one thread knows after its pass.
  struct Running {
    double largest = kLowest;
    double sum = 0;
  };

  [[nodiscard]] std::vector<float> scores_for(Problem& problem) const {
    constexpr float kMasked = -std::numeric_limits<float>::infinity();
    const std::string& flavour = problem.size.flavour;
    std::vector<float> scores = problem.random.uniform<float>(rows * columns, -4, 4);
    for (std::size_t i = 0; i < scores.size() && !flavour.empty(); ++i) {
      // Few are high, so that no thread's own maximum will do for the row's.
      if (flavour == kHigh && i % 97 == 40) scores[i] += 996;
      if (flavour == kLow) scores[i] -= 1000;
      // Every thread starts on a masked score, and some see nothing else.
      if (flavour == kPartlyMasked && (i % columns < kGroupSize || i % 2 == 0)) scores[i] = kMasked;
      if (flavour == kAllMasked && i < columns) scores[i] = kMasked;
    }
    return scores;
  }

  static std::string cause_in(const std::string& flavour) {
    if (flavour == kHigh) {
      return "The exponential of anything above 88.7 is too large for a float. Subtract the "
             "largest score of the whole row from each score first.";
    }
    if (flavour == kLow) {
      return "Every score here is far below zero, so the exponentials vanish unless the row's own "
             "maximum is subtracted. Start the search for it at -FLT_MAX, and not at 0.";
    }
    if (flavour == kPartlyMasked) {
      return "Some threads meet only masked scores at first. If a maximum is still -inf when it is "
             "subtracted, -inf - -inf gives NaN: start it at -FLT_MAX.";
    }
    return "A row that is all masked must come out as zeros. It has two ways to give NaN: a "
           "maximum "
           "of -inf, which starting at -FLT_MAX avoids, and a division by its sum, which is 0.";
  }

  [[nodiscard]] std::vector<double> with_fault(const std::vector<float>& scores,
                                               Fault fault) const {
    std::vector<double> result;
    for (std::size_t first = 0; first < scores.size(); first += columns) {
      const auto row = std::span(scores).subspan(first, columns);
      std::vector<Running> threads(kGroupSize);
      for (std::size_t c = 0; c < columns; ++c) {
        Running& own = threads[c % kGroupSize];
        const double raised = std::max<double>(own.largest, row[c]);
        if (fault != Fault::stale_in_loop) own.sum *= std::exp(own.largest - raised);
        own = {raised, own.sum + std::exp(row[c] - raised)};
      }
      const double largest = std::ranges::max(row);
      double sum = 0;
      for (Running& own : threads) {
        if (fault != Fault::stale_in_merge) own.sum *= std::exp(own.largest - largest);
        sum += own.sum;
      }
      for (std::size_t c = 0; c < columns; ++c) {
        const double divisor = fault == Fault::own_sum ? threads[c % kGroupSize].sum : sum;
        result.push_back(std::exp(row[c] - largest) / (fault == Fault::undivided ? 1 : divisor));
      }
    }
    return result;
  }

  void name_suspects(Expectation& wanted, const std::vector<float>& scores) const {
    wanted
        .suspect(with_fault(scores, Fault::undivided),
                 "These are the exponentials themselves. Divide each by the row's sum.")
        .suspect(
            with_fault(scores, Fault::own_sum),
            "Each thread divided by the sum of its own terms. Use what `reduce` returns, which "
            "must be the whole group's sum in every thread.")
        .suspect(with_fault(scores, Fault::stale_in_loop),
                 "A thread's sum was not rescaled when its maximum rose. Multiply the old sum by "
                 "exp(old maximum - new maximum) before adding the new term.")
        .suspect(with_fault(scores, Fault::stale_in_merge),
                 "The threads' sums were added as they stood, but each is measured from that "
                 "thread's own maximum. First multiply each by exp(own maximum - row's maximum).");
  }
};

}  // namespace lockstep::softmax
