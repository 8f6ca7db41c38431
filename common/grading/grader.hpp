#pragma once

#include <atomic>

#include "compute/driver.hpp"
#include "grading/gradebook.hpp"
#include "grading/sandbox/policy.hpp"

namespace lockstep::grading {

struct GradingRequest {
  /// A folder or an archive that holds the class or, if `single`, one student's work.
  fs::path folder;
  bool single = false;
  /// The course that `lessons` come from.
  const Catalogue* course = nullptr;
  std::vector<const Lesson*> lessons;
  std::vector<Backend> backends;
  bool any_language = false;
  bool partial = false;
  std::optional<std::uint64_t> seed;
  Shard shard;
  DeviceOptions device;

  /// Empty takes the best sandbox that works.
  std::optional<Isolation> isolation;
  std::vector<fs::path> also_visible;
  /// The files and folders that results will be written to.
  std::vector<fs::path> outputs;
  std::uint64_t memory_bytes = 0;
  /// 0 suits the machine.
  std::size_t jobs = 0;
  /// Take up nothing from an interrupted run.
  bool restart = false;
};

struct GradingObserver {
  std::function<void(const std::string&)> notify;
  /// Called as a round starts and after each of its checks.
  std::function<void(std::string_view round, std::size_t done, std::size_t all)> progress;
  const std::atomic<bool>& interrupted;
};

/// Grades the class. Empty if it was interrupted; the same request then takes it up again.
std::optional<Gradebook> grade(const GradingRequest& request, const GradingObserver& observer);

}  // namespace lockstep::grading
