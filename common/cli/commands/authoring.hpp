#pragma once

#include "cli/options.hpp"

namespace lockstep::cli {

struct NewOptions {
  std::string name;
  /// Where the course's sources are.
  std::string folder = ".";
};
ExitCode run_new(const Options& options, const NewOptions& wanted);

/// Options::file is the folder to write.
ExitCode run_handout(const Options& options);

}  // namespace lockstep::cli
