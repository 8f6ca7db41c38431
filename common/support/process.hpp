#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/descriptor.hpp"

namespace lockstep {

/// What a process that compiles or runs a learner's code may see while a class is graded, besides
/// the system and Lockstep's own programs and headers.
struct Confinement {
  std::vector<std::filesystem::path> readable;
  std::vector<std::filesystem::path> writable;
};

/// Owns a child process, which is killed if it still runs when this goes away.
class Process {
 public:
  struct Options {
    /// Become the child's descriptors 0, 1, 2, ...
    std::vector<int> descriptors;
    /// Keeps Ctrl-C from the child, and lets stop() reach its children too.
    bool own_group = false;
    /// NAME=VALUE entries that add to this process's environment, or replace parts of it.
    std::vector<std::string> environment;
    /// Set for every process that touches a learner's code.
    std::optional<Confinement> confinement;
  };

  /// Starts `command` without a shell. Throws Unavailable if there is no such program.
  Process(const std::vector<std::string>& command, const Options& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(); }

  [[nodiscard]] pid_t id() const { return id_; }
  /// Waits for the end and gives the status in the form of waitpid.
  int wait();
  /// Gives the child some time to end by itself, and says whether it has.
  [[nodiscard]] bool ends_within(double seconds) const;
  /// Kills the child unless it has ended, and gives its status.
  int stop();

 private:
  pid_t id_ = -1;
  bool own_group_;
  bool confined_ = false;
  bool signals_become_codes_ = false;
  int status_ = 0;
};

struct CommandResult {
  /// The exit code, or 128 plus the signal that ended it.
  int exit_code = 0;
  std::string output;
  std::string errors;
};

/// Runs `command` to its end with `input` as its standard input.
CommandResult run_command(const std::vector<std::string>& command, std::string_view input = {});

/// An anonymous file in memory that holds `content`, positioned at its start.
Descriptor memory_file(std::string_view content = {});

}  // namespace lockstep
