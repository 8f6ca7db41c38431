#pragma once

#include "course/catalogue.hpp"
#include "race.hpp"

namespace lockstep::bench {

/// One step's benchmark, posed once so that every contender gets the same inputs.
class Heat {
 public:
  Heat(const Lesson& lesson, const Step& step, const Benchmark& benchmark, const Case& size);

  /// Serial C++ and the best CPU code that there is for the operation.
  void add_baselines();
  /// The solution, the tuned versions that suit the device and, if given, the learner's kernels.
  void add_device(Workbench& workbench, const std::optional<fs::path>& yours);

  std::vector<Measurement> run() { return race(std::move(contenders_)); }

 private:
  void add_plan(const Plan& first, const Approach& approach, const fs::path& folder,
                const Settings& settings, const std::string& role, const std::string& name);

  const Lesson& lesson_;
  const Step& step_;
  const Benchmark& benchmark_;
  Problem problem_;
  std::any posed_;
  Measurement blank_;
  std::vector<Contender> contenders_;
};

}  // namespace lockstep::bench
