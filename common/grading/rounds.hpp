#pragma once

#include "grading/marker/marker.hpp"

namespace lockstep::grading {

/// One exercise to mark.
struct Task {
  /// Tasks of different owners never share a marker.
  std::size_t owner = 0;
  Backend backend = Backend::opencl;
  Exercise exercise;
};

/// Marks the tasks, `jobs` markers at a time, and gives each one's index and mark to `deliver`, in
/// one thread at a time.
void run_round(const MarkerSettings& settings, const std::vector<Task>& tasks, std::size_t jobs,
               const std::function<void(std::size_t, Mark)>& deliver,
               const std::atomic<bool>& interrupted);

/// One for each core that this process may use, or fewer if memory would not go round.
std::size_t default_jobs(std::uint64_t bytes_each);

}  // namespace lockstep::grading
