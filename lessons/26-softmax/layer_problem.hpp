#pragma once

// The problem of step 3.

#include "hard_case.hpp"
#include "plan.hpp"

namespace lockstep::softmax {

inline constexpr const char* kFarFromZero = "values near 10,000";
inline constexpr const char* kFlat = "rows that hardly vary";

struct LayerProblem : LayerData {
  explicit LayerProblem(Problem& problem)
      : LayerData{.rows = problem.size.x, .columns = problem.size.y} {
    const std::string& flavour = problem.size.flavour;
    const float spread = flavour == kFlat ? 0.003F : 1;
    const float centre = flavour == kFarFromZero ? 10'000 : spread;
    const std::size_t count = rows * columns;
    const auto old = problem.random.uniform<float>(count, centre - spread, centre + spread);
    const auto added = problem.random.uniform<float>(count, -spread, spread);
    const Learned learned{problem.random.uniform<float>(columns, 0.5, 1.5),
                          problem.random.uniform<float>(columns, -1, 1)};
    x = problem.accumulator("x", old);
    update = problem.input("update", added);
    gain = problem.input("gain", learned.gains);
    bias = problem.input("bias", learned.biases);
    y = problem.output<float>("y", count);
    problem.bytes_moved = 4.0 * sizeof(float) * static_cast<double>(count);

    std::vector<double> sums(old.begin(), old.end());
    for (std::size_t i = 0; i < count; ++i) sums[i] += added[i];
    const double most = centre + (2.0 * spread);
    problem.expect(x, sums, {rounding_bound<float>(1, most)})
        .in_rows_of(columns)
        .suspect({old.begin(), old.end()},
                 "`x` has not changed. Store x + update back in it: the next layer adds to that.");

    const Normalised right = normalise(sums, learned, {});
    std::vector<double> bounds(count);
    for (std::size_t i = 0; i < count; ++i) {
      // The error of the mean is magnified as the deviations are. That of the variance is relative.
      const double magnitude = 2 * ((most * right.factors[i / columns]) + std::abs(right.y[i]) + 1);
      bounds[i] = rounding_bound<float>(kItems + kGroupSize, magnitude);
    }
    if (!flavour.empty()) {
      expect_or_blame(problem, y, right.y, bounds, cause_in(flavour));
      return;
    }
    Expectation& wanted = problem.expect(y, right.y, bounds).in_rows_of(columns);
    if (!problem.is_small()) return;
    wanted
        .suspect(normalise({old.begin(), old.end()}, learned, {}).y,
                 "This is the old `x`, normalised. Add `update` first.")
        .suspect(normalise(sums, learned, {.counts_spare_items = true}).y,
                 "The variance includes items past the end of the row. Their zeros add nothing to "
                 "the sum, but (0 - mean) squared is not zero: leave them out.")
        .suspect(normalise(sums, learned, {.divides_by_one_less = true}).y,
                 "The squares were divided by columns - 1. Layer normalisation divides by "
                 "`columns`.")
        .suspect(
            normalise(sums, {std::vector<float>(columns, 1), std::vector<float>(columns)}, {}).y,
            "The rows are normalised. Now multiply by each column's gain, and add its bias.");
  }

 private:
  struct Learned {
    std::vector<float> gains;
    std::vector<float> biases;
  };
  struct Faults {
    bool counts_spare_items = false;
    bool divides_by_one_less = false;
  };
  struct Normalised {
    std::vector<double> y;
    /// What each row's deviations were multiplied by.
    std::vector<double> factors;
  };

  [[nodiscard]] Normalised normalise(const std::vector<double>& values, const Learned& learned,
                                     Faults faults) const {
    const auto n = static_cast<double>(columns);
    Normalised result;
    for (std::size_t first = 0; first < values.size(); first += columns) {
      const auto row = std::span(values).subspan(first, columns);
      double mean = 0;
      for (const double value : row) mean += value / n;
      double squares = faults.counts_spare_items ? ((kItems * kGroupSize) - n) * mean * mean : 0;
      for (const double value : row) squares += (value - mean) * (value - mean);
      const double variance = squares / (faults.divides_by_one_less ? n - 1 : n);
      const double factor = result.factors.emplace_back(1 / std::sqrt(variance + kEpsilon));
      for (std::size_t c = 0; c < columns; ++c)
        result.y.push_back(((row[c] - mean) * factor * learned.gains[c]) + learned.biases[c]);
    }
    return result;
  }

  static std::string cause_in(const std::string& flavour) {
    if (flavour == kFlat) {
      return "The variance here is smaller than `epsilon`. Add `epsilon` to it inside the square "
             "root.";
    }
    return "If the variance is the mean of the squares less the square of the mean, both are about "
           "100,000,000 here, where floats are 8 apart, and their difference is noise. Subtract "
           "the mean from each value before squaring it.";
  }
};

}  // namespace lockstep::softmax
