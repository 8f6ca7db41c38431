#pragma once

#include <functional>

#include "compute/driver.hpp"

namespace lockstep {

/// A launch as it was typed, on the command line or in a `// launch:` comment.
struct LaunchWords {
  std::string groups;
  std::string group_size;
  std::string subgroup_size;
  std::string kernel;
  std::vector<std::string> defines;
  std::vector<std::string> constants;
  std::vector<std::string> arguments;
  std::vector<std::string> include_folders;
  /// Each is a string of them, for add_build_options().
  std::vector<std::string> options;
};

/// What only a whole program takes.
struct ProgramWords {
  std::vector<std::string> arguments;
  /// Besides the first file.
  std::vector<std::string> sources;
};

/// A user's file of kernels or whole CUDA program, and how they have asked to run it.
struct FileRequest {
  std::string file;
  /// The languages that they named, if any.
  std::vector<Backend> backends;
  DeviceOptions device;
  LaunchWords launch;
  /// Reads the words after `// launch:`, which are those of the command line. Throws InputError.
  std::function<LaunchWords(const std::string&)> parse_comment;
  /// Each is INDEX=FILE.
  std::vector<std::string> saves;
  std::optional<std::uint64_t> seed;

  ProgramWords program;
  /// For `profile`, which is the command if this names any cards.
  EstimateRequest estimates;
  /// Keeps a program's output for the result. Otherwise it goes straight to ours.
  bool captures_output = false;
  /// Is told of a choice that was made for the user.
  std::function<void(const std::string&)> notify;
};

}  // namespace lockstep
