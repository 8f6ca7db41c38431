#pragma once

#include <functional>
#include <string>

#include "compute/driver.hpp"
#include "course/catalogue.hpp"
#include "support/files.hpp"

// Everything that can be tried on a machine's own devices, in one run that goes on past failures.

namespace lockstep {

struct SelfTestRequest {
  std::vector<const Lesson*> lessons;
  std::vector<Backend> backends;
  DeviceOptions device;
  /// What has not started by then is listed as not run, and a benchmark is stopped.
  double seconds = 0;
  /// Written again after each part, so that it survives a driver that takes the machine down.
  fs::path file;
  /// Is told what is about to be tried.
  std::function<void(const std::string&)> progress;
};

struct SelfTestResult {
  /// Plain text, fit for a bug report.
  std::string summary;
  std::string json;
  bool passed = false;
};

SelfTestResult run_self_test(const SelfTestRequest& request);

}  // namespace lockstep
