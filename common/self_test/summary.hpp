#pragma once

#include "check/verdict.hpp"
#include "timing/measurements.hpp"

namespace lockstep {

/// What a self-test has tried so far.
struct SelfTestLog {
  struct Entry {
    std::string part;
    /// Empty for a benchmark, which takes them all.
    std::string backend;
    std::string subject;
    Status status = Status::pass;
    std::string reason;
    /// The emulator stood in for the device, in some step.
    bool emulated = false;
  };

  std::vector<DeviceInfo> devices;
  std::vector<Entry> entries;
  std::vector<std::pair<std::string, std::string>> machine;
  std::vector<Measurement> rows;
  double seconds = 0;

  /// Something ran, and nothing failed.
  [[nodiscard]] bool passed() const;
};

std::string summary_of(const SelfTestLog& log);

}  // namespace lockstep
