#pragma once

#include <atomic>

#include "compute/driver.hpp"
#include "grading/gradebook.hpp"
#include "grading/sandbox/policy.hpp"
#include "grading/submission.hpp"

// A marker is a process that checks some of one student's lessons in one language, in a cell of
// its own. It is trusted, and stays outside the sandbox; the processes that it starts go inside.

namespace lockstep::grading {

/// What all the markers of a run share.
struct MarkerSettings {
  /// The folder with course.so.
  fs::path course;
  std::uint64_t seed = 0;
  DeviceOptions device;
  SandboxPolicy sandbox;
  /// In place of the user's own cache of precompiled headers, if that is out of reach.
  fs::path cache;
  /// Go on after a step has failed.
  bool every_step = false;

  /// For one lesson in one language.
  [[nodiscard]] double lesson_seconds() const {
    return std::max(200.0, 10 * device.timeout_seconds);
  }
};

struct Exercise {
  const Lesson* lesson = nullptr;
  const Work* work = nullptr;
};

/// Gives each exercise's index and mark to `deliver` as soon as it is known. Stops early, without
/// the remaining marks, when `interrupted` becomes true.
void run_marker(const MarkerSettings& settings, Backend backend,
                const std::vector<Exercise>& exercises,
                const std::function<void(std::size_t, Mark)>& deliver,
                const std::atomic<bool>& interrupted);

/// The marker's side: takes its order from standard input, and writes a line for each mark.
int serve_as_marker();

}  // namespace lockstep::grading
