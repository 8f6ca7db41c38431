#pragma once

#include "course/catalogue.hpp"
#include "rounds.hpp"

namespace lockstep::bench {

/// One step's benchmark, posed once so that every subject gets the same inputs.
class PosedBenchmark {
 public:
  PosedBenchmark(const Lesson& lesson, const Step& step, const Benchmark& benchmark,
                 const Case& size);
  PosedBenchmark(const PosedBenchmark&) = delete;
  PosedBenchmark& operator=(const PosedBenchmark&) = delete;

  /// Serial C++ and the best CPU code that there is for the operation.
  void add_baselines(bool with_serial);
  /// Returns why any was left out. Throws MachineError if the arrays do not fit on the device.
  std::vector<std::string> add_entrants(KernelCache& cache, const std::vector<Entrant>& entrants);
  /// The libraries that have the operation for this device. Returns why any was left out.
  std::vector<std::string> add_peers(const DeviceInfo& device);

  /// A row that names this benchmark's work, and the device if there is one.
  [[nodiscard]] Measurement blank_row(const DeviceInfo* device = nullptr) const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const std::any& posed() const { return posed_; }

  std::vector<Subject> subjects;

 private:
  Subject& add(const DeviceInfo* device, const std::string& role, const std::string& name);
  void verify(Measurement& row, const Results& results) const;

  const Lesson& lesson_;
  const Step& step_;
  const Benchmark& benchmark_;
  // The subjects' plans point to the problem, and never use it as they are destroyed.
  Problem problem_;
  std::any posed_;
};

/// Puts the device's names and kind in a row.
void place_on(Measurement& row, const DeviceInfo& device);

}  // namespace lockstep::bench
