#pragma once

#include <string_view>
#include <vector>

#include "compute/device.hpp"

namespace lockstep {

/// One thing that every device must do, through every backend.
struct ConformanceCheck {
  std::string_view title;
  /// Throws if the device does not conform.
  void (*run)(Device&) = nullptr;
  /// It does not apply to a device that lacks one of these.
  Features needs;
};

const std::vector<ConformanceCheck>& conformance_checks();

}  // namespace lockstep
