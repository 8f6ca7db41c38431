#pragma once

#include "cli/options.hpp"

namespace lockstep::cli {

struct DemoOptions {
  /// Each is NAME=VALUE.
  std::vector<std::string> settings;
  std::string out;
  bool list_settings = false;
};

ExitCode run_demo(const Options& options, const DemoOptions& own);

}  // namespace lockstep::cli
