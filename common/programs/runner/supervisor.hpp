#pragma once

#include <functional>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/system.hpp"

namespace lockstep::programs {

/// A process that compiles or runs a learner's code.
struct Job {
  std::vector<std::string> command;
  /// Where it starts. It may write there and nowhere else.
  fs::path folder;
  std::vector<fs::path> readable;
  std::vector<std::string> environment;
  std::string input;
  double timeout_seconds = 60;
  /// Called a few times a second while it runs.
  std::function<void()> meanwhile;
};

struct Ending {
  enum class Limit : std::uint8_t { none, time, output, memory };

  /// The limit for which it was stopped.
  Limit limit = Limit::none;
  /// In the form of waitpid.
  int status = 0;
  /// Standard output and standard error together.
  std::string output;
  double seconds = 0;
  /// The most memory that it was seen to hold.
  std::uint64_t peak_bytes = 0;

  [[nodiscard]] bool succeeded() const { return limit == Limit::none && status == 0; }
};

inline constexpr std::size_t kMaxOutputBytes = std::size_t{1} << 20;
inline constexpr std::uint64_t kMaxMemoryBytes = std::uint64_t{4} << 30;

/// Runs a job, within its time and the limits above, and then ends whatever it started.
Ending supervise(const Job& job);

/// Up to `max_bytes` of a file that a job has left; nothing unless it is an ordinary file.
std::optional<std::string> read_left_file(const fs::path& file, std::size_t max_bytes);

}  // namespace lockstep::programs
