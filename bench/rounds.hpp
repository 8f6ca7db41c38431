#pragma once

#include <functional>

#include "compute/device.hpp"
#include "explanation.hpp"

namespace lockstep::bench {

/// Something to time.
struct Subject {
  Measurement row;
  Evidence evidence;
  /// Restores the inputs and poisons the outputs. Returns the seconds that uploading took.
  std::function<double()> reset;
  /// Does the work once.
  std::function<Timing(bool timestamps)> run;
  /// Fetches the outputs and judges them. Sets the row's fault, error and download time.
  std::function<void(Measurement&)> verify;
  /// Its fault is the machine's, such as a device that another subject crashed.
  bool is_blameless = false;
};

/// How long to spend on each subject, within the least and the most rounds.
struct Pace {
  double seconds_each = 0.3;
  int most_rounds = 25;
};

/// Times the subjects in interleaved rounds on Google Benchmark, and fills in their rows. The
/// last round of each starts from fresh inputs, and its output is verified.
void time_in_rounds(std::vector<Subject>& subjects, const Pace& pace,
                    const std::function<void(double share_done)>& progress);

}  // namespace lockstep::bench
