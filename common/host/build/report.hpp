#pragma once

#include "compute/driver.hpp"
#include "support/files.hpp"

// What a program on the emulator is told when it starts, and what it tells in return.

namespace lockstep::cudart {

struct RunSettings {
  /// Where the program writes its findings, each time that it has more. Without it, they go to
  /// its standard error.
  fs::path report;
  /// Runs every kernel under the inspector.
  bool inspect = false;
  std::uint64_t max_steps = kDefaultMaxSteps;
  /// If it names cards, the first gives the device its limits, and each launch is estimated.
  EstimateRequest estimates;
  /// Takes the first card's limits, and estimates nothing.
  bool only_limits = false;

  /// The entries for Process::Options::environment that pass these on.
  [[nodiscard]] std::vector<std::string> environment() const;
  static RunSettings from_environment();
};

struct Report {
  /// Faults of the host code and of kernels, in order of cause; then advice.
  Inspection inspection;
  std::uint64_t launches = 0;
  /// Set if Lockstep or the machine failed, and not the program.
  std::string machine_fault;
  Estimates estimates;
};

void write_report(const fs::path& file, const Report& report);

/// Empty if the program wrote none. Call it however the program has ended.
Report read_report(const fs::path& file);

}  // namespace lockstep::cudart
