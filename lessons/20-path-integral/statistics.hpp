#pragma once

// Judging a Monte Carlo result.
//
// A chain's measurements are correlated with each other, but different chains are independent. So
// each chain is boiled down to its own mean, and the error comes from the scatter of those means.
// That accounts for autocorrelation without having to estimate it.
//
// How often does a right answer fail?
// - With 128 chains, (mean - exact) / error follows Student's t with 127 degrees of freedom, which
//   passes 5.5 with probability 2e-7. The chains' means have a skewness of up to 0.4, which
//   multiplies one tail by about exp(0.4 * 5.5^3 / (3 * sqrt(128))) = 7: call it 1e-6 in all.
// - Two runs are compared as if they were independent. They share their random numbers, which only
//   brings them closer, so that test is safer still.
// - The logarithm of the ratio of two scatters has a standard deviation of 0.1, and ln 3 is 11 of
//   those.
// - The warm-up is 15 times as long as <x^2> takes to relax, so the start leaves no bias to speak
// of. A check makes three such tests on each of four runs, and compares float with double: 13
// tests, or 39 in three languages. Together they fail less than 39 * 1e-6, or once in 25,000
// checks. tests/projects_test.cpp measures the skewness, the bias and the tail.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "chain.hpp"

namespace lockstep::path_integral {

inline constexpr std::size_t kCheckedChains = 128;
inline constexpr Schedule kCheckedSchedule{
    .warm_up = 100, .measurements = 30, .sweeps_between = 10};
/// In standard errors.
inline constexpr double kMostApart = 5.5;

/// What some independent chains say together.
struct Estimate {
  double mean = 0;
  /// The standard deviation of one chain's result.
  double scatter = 0;
  /// The standard error of `mean`.
  double error = 0;

  explicit Estimate(const std::vector<double>& chains) {
    const auto n = static_cast<double>(chains.size());
    mean = std::accumulate(chains.begin(), chains.end(), 0.0) / n;
    double squares = 0;
    for (const double each : chains) squares += (each - mean) * (each - mean);
    scatter = std::sqrt(squares / (n - 1));
    error = scatter / std::sqrt(n);
  }

  [[nodiscard]] double errors_from(double exact) const { return std::abs(mean - exact) / error; }
  [[nodiscard]] double errors_from(const Estimate& other) const {
    return std::abs(mean - other.mean) / std::hypot(error, other.error);
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:.5f} +- {:.5f}", mean, error); }
};

/// Says so if two runs differ by more than chance.
inline std::optional<std::string> disagreement(const Estimate& first, const Estimate& second,
                                               const std::string& second_name) {
  if (first.errors_from(second) <= kMostApart) return std::nullopt;
  return fmt::format(
      "<x^2> is {}, but {} gives {}. That is {:.1f} standard errors apart, where chance explains "
      "{}.",
      first.text(), second_name, second.text(), first.errors_from(second), kMostApart);
}

/// What is wrong with a run, if anything, given the CPU's run of the same length.
inline std::optional<std::string> objection(const Estimate& run, const Estimate& cpu,
                                            double exact) {
  if (!std::isfinite(run.mean) || !std::isfinite(run.error)) {
    return "<x^2> is NaN or infinite. Look for a division by zero, or for paths that run away "
           "because moves that raise the action are favoured.";
  }
  // A wrong mean can explain a small scatter in either sense, but not in both.
  if (3 * run.scatter < cpu.scatter * std::min(1.0, run.mean / cpu.mean)) {
    return fmt::format(
        "The chains agree too well: their results scatter by {:.1f}%, and independent ones by "
        "{:.1f}%. Their random streams are correlated, so the error bar means nothing. The counter "
        "needs the sweep, the thread and the chain, each in a word of its own.",
        100 * run.scatter / run.mean, 100 * cpu.scatter / cpu.mean);
  }
  if (!(run.errors_from(exact) <= kMostApart)) {
    return fmt::format(
        "<x^2> is {}, but the exact value is {:.5f}. That is {:.1f} standard errors away, where "
        "chance explains {}, so the paths have the wrong distribution. Look for a wrong action or "
        "acceptance rule, neighbours that move together, or random numbers that are used twice. "
        "If step 2 or 3 fails too, it says more.",
        run.text(), exact, run.errors_from(exact), kMostApart);
  }
  return disagreement(run, cpu, "the CPU");
}

}  // namespace lockstep::path_integral
