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
};

/// One run of a program, in a folder of its own and under its API's observer.
class Run {
 public:
  /// Returns when the program has ended.
  Run(const Executable& executable, const RunRequest& request);

  [[nodiscard]] const Ending& ending() const { return ending_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] Hazards hazards() const;
  [[nodiscard]] std::optional<std::string> file(const std::string& name,
                                                std::size_t max_bytes) const;
  /// If the request named cards.
  [[nodiscard]] Estimates estimates() const;
  /// Whether Vulkan's validation layer took part.
  [[nodiscard]] bool was_validated() const;

  /// What the API, its validation or the observer objected to.
  [[nodiscard]] std::optional<Finding> objection() const;
  /// How it ended, unless that was with exit code 0.
  [[nodiscard]] std::optional<Finding> bad_ending() const;

 private:
  [[nodiscard]] std::vector<std::string> environment(record::Mode mode) const;
  [[nodiscard]] History read_history() const;

  const Executable& executable_;
  double timeout_seconds_;
  ScratchFolder folder_;
  Ending ending_;
  History history_;
};

}  // namespace lockstep::programs
