#pragma once

#include <optional>

#include "compute/batch.hpp"
#include "compute/device.hpp"

namespace lockstep {

/// What `lockstep inspect` or `lockstep run` found.
struct KernelRun {
  struct Head {
    /// The index among all the arguments.
    std::size_t argument = 0;
    std::string name;
    std::size_t count = 0;
    /// The first values after the launch.
    std::vector<Scalar> values;
  };

  /// Of a whole CUDA program.
  struct Program {
    /// Counted only on the emulator.
    std::uint64_t launches = 0;
    /// Nothing if it was not built, or did not end by itself.
    std::optional<int> exit_code;
  };

  std::string file;
  LaunchShape shape;
  DeviceInfo device;
  bool inspected = false;
  Inspection inspection;
  std::vector<Head> buffers;
  std::string output;
  /// Of a real driver only.
  std::optional<Timing> timing;
  std::optional<Program> program;
  /// From `profile`, by card. Empty if a fault left nothing to estimate.
  std::vector<Estimate> estimates;
  /// Beside the estimates, if `device` is a real GPU: the seconds that it took there.
  std::optional<double> measured_seconds;

  [[nodiscard]] bool has_failed() const {
    return has_error(inspection.findings) || (program && program->exit_code != 0);
  }
};

}  // namespace lockstep
