#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "findings/finding.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"

namespace lockstep::grading {

inline constexpr std::size_t kMaxProcesses = 64;

/// While it lives, watches all the descendants of this process together, and kills them once they
/// pass a limit. The kernel's own limits would not do: they count each process alone, and count
/// the address space that drivers reserve and never use.
class Watchdog {
 public:
  struct Limits {
    double seconds = 0;
    /// Of memory, and as much again of files in `folder`.
    std::uint64_t bytes = 0;
    fs::path folder;
  };

  explicit Watchdog(Limits limits);

  /// Stops watching, and says which limit was passed.
  std::optional<Finding> finish();

 private:
  void watch(const std::stop_token& stop);
  [[nodiscard]] std::optional<Finding> look(bool at_files) const;

  Limits limits_;
  Stopwatch stopwatch_;
  std::optional<Finding> breach_;
  std::jthread thread_;
};

/// Kills every process that this one started, and those that they started.
void kill_descendants();

}  // namespace lockstep::grading
