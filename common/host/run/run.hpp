#pragma once

#include "findings/estimate.hpp"
#include "host/order/hazards.hpp"
#include "host/record/recorder.hpp"
#include "host/run/executable.hpp"
#include "support/job.hpp"

namespace lockstep::programs {

struct RunRequest {
  record::Mode mode = record::Mode::strict;
  std::vector<std::string> arguments;
  /// What its folder holds at the start, by name.
  std::map<std::string, std::string> files;
  double timeout_seconds = 20;
  /// Is told now and then how many kernels have been launched.
  std::function<void(std::size_t)> progress;
  /// For a CUDA program on the emulator.
  EstimateRequest estimates;
  /// For a program that was built for MPI.
  std::size_t ranks = 1;
  /// For OpenCL and Vulkan: the inspector sees the kernels, and no observer sees the calls.
  bool inspects_kernels = false;
};

/// One run of a program, in a folder of its own and under its API's observer. A program for MPI
/// runs as several ranks in that one folder, and each has a record of its own.
class Run {
 public:
  /// Returns when the program has ended.
  Run(const Executable& executable, const RunRequest& request);

  [[nodiscard]] const Ending& ending() const { return ending_; }
  [[nodiscard]] std::size_t ranks() const { return histories_.size(); }
  [[nodiscard]] const History& history(std::size_t rank = 0) const { return histories_.at(rank); }
  [[nodiscard]] Hazards hazards(std::size_t rank = 0) const;
  /// What `look` finds in the first rank in which it finds anything.
  [[nodiscard]] std::optional<Finding> in_any_rank(
      const std::function<std::optional<Finding>(std::size_t rank)>& look) const;
  [[nodiscard]] std::optional<std::string> file(const std::string& name,
                                                std::size_t max_bytes) const;
  /// If the request named cards.
  [[nodiscard]] Estimates estimates() const;
  /// After `inspects_kernels`: the errors and warnings in the learner's own files. Throws
  /// Unavailable if the machine could not inspect them.
  [[nodiscard]] std::vector<Finding> kernel_findings() const;
  /// Whether Vulkan's validation layer took part.
  [[nodiscard]] bool was_validated() const;

  /// What the API, its validation or the observer objected to.
  [[nodiscard]] std::optional<Finding> objection() const;
  /// How it ended, unless that was with exit code 0.
  [[nodiscard]] std::optional<Finding> bad_ending() const;

 private:
  [[nodiscard]] std::vector<std::string> command_for(const RunRequest& request,
                                                     std::size_t rank) const;
  [[nodiscard]] std::vector<std::string> environment(record::Mode mode, std::size_t rank) const;
  [[nodiscard]] std::vector<std::string> inspecting_environment() const;
  void confine(Finding& finding) const;
  [[nodiscard]] History read_history(std::size_t rank) const;
  [[nodiscard]] std::optional<Finding> objection_of(std::size_t rank) const;
  [[nodiscard]] std::optional<Finding> deadlock() const;

  const Executable& executable_;
  double timeout_seconds_;
  ScratchFolder folder_;
  Ending ending_;
  std::vector<History> histories_;
};

}  // namespace lockstep::programs
