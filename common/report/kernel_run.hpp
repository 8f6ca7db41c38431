#pragma once

#include <optional>

#include "compute/batch.hpp"
#include "compute/device.hpp"
#include "report/style.hpp"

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

  std::string file;
  LaunchShape shape;
  DeviceInfo device;
  bool inspected = false;
  Inspection inspection;
  std::vector<Head> buffers;
  std::string output;
  /// Of a real driver only.
  std::optional<Timing> timing;
};

std::string render_kernel_run(const KernelRun& run, const Style& style);

}  // namespace lockstep
