#pragma once

#include <functional>

#include "support/process.hpp"

namespace lockstep {

/// A command as it is really started.
struct Invocation {
  std::vector<std::string> command;
  /// The whole environment, as NAME=VALUE entries.
  std::vector<std::string> environment;
  /// The first program reports a signal that ends the last one as an exit with 128 + its number.
  bool signals_become_codes = false;
};

/// Puts a command in a sandbox. The options have a `confinement`.
using Confiner =
    std::function<Invocation(const std::vector<std::string>& command, const Process::Options&)>;

/// From now on, each Process with a confinement goes through `confiner`. Only grading sets one:
/// a learner's own check runs their code as they would themselves.
void confine_processes_with(Confiner confiner);

}  // namespace lockstep
