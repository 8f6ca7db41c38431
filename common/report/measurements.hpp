#pragma once

#include <optional>

#include "compute/device_info.hpp"
#include "report/style.hpp"

namespace lockstep {

/// One row of a benchmark.
struct Measurement {
  std::string lesson;
  std::string operation;
  std::string type;
  std::uint64_t size = 0;
  /// "yours", "solution", "tuned" or "cpu".
  std::string role;
  std::string name;
  /// Nothing for CPU code.
  std::optional<DeviceInfo> device;
  bool verified = false;
  /// From submitting to finished.
  double min_seconds = 0;
  double median_seconds = 0;
  double bytes_moved = 0;
  double flops = 0;
  /// The size in words: "rows = 512, columns = 512".
  std::string shape;
};

/// Facts such as the processor's name, in the order in which to show them.
using MachineFacts = std::vector<std::pair<std::string, std::string>>;

/// A table for each operation. The emulator's rows show no speed, since it says nothing of CUDA's.
std::string render_measurements(const std::vector<Measurement>& rows, const MachineFacts& machine,
                                const Style& style);

}  // namespace lockstep
