#pragma once

#include <string>

namespace lockstep {

/// Draws a task's progress: a bar that moves on a terminal, and elsewhere a line at each quarter.
class ProgressMeter {
 public:
  explicit ProgressMeter(bool on_terminal) : on_terminal_(on_terminal) {}

  /// The text to write, which is empty if nothing has changed.
  std::string update(const std::string& task, std::size_t done, std::size_t total);
  /// What ends a bar that was left unfinished.
  std::string close();

 private:
  bool on_terminal_;
  std::string task_;
  std::size_t shown_percent_ = 0;
};

}  // namespace lockstep
