#pragma once

#include "report/style.hpp"
#include "timing/measurements.hpp"

namespace lockstep {

/// Two runs of `lockstep bench`, row against row.
class BenchComparison {
 public:
  /// A run, and what to call it.
  struct Side {
    std::string file;
    BenchReport report;
  };

  /// Throws InputError if they have no timed row in common.
  BenchComparison(Side a, Side b);
  BenchComparison(const BenchComparison&) = delete;
  BenchComparison& operator=(const BenchComparison&) = delete;

  [[nodiscard]] std::string render(const Style& style) const;
  [[nodiscard]] std::string json() const;

 private:
  struct Pair {
    const Measurement* a;
    const Measurement* b;

    /// How many times faster B is.
    [[nodiscard]] double speedup() const { return a->seconds.min / b->seconds.min; }
    [[nodiscard]] bool is_noise() const;
  };

  Side a_;
  Side b_;
  std::vector<Pair> pairs_;
  std::size_t only_in_a_ = 0;
  std::size_t only_in_b_ = 0;
};

}  // namespace lockstep
