#pragma once

#include <functional>

#include "report/measurements.hpp"

namespace lockstep::bench {

/// Something to time.
struct Contender {
  Measurement row;
  /// Restores the inputs and poisons the outputs.
  std::function<void()> reset;
  /// Does the work once, and returns the seconds from submitting it to its end.
  std::function<double()> run;
  /// Whether the outputs are right now.
  std::function<bool()> is_right;
};

/// Times the contenders in interleaved rounds on Google Benchmark. Each is verified before its
/// first round, and on one more run after its last.
std::vector<Measurement> race(std::vector<Contender> contenders);

}  // namespace lockstep::bench
