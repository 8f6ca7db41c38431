#pragma once

#include <functional>
#include <map>

#include "check/verdict.hpp"

namespace lockstep {

/// A step that is this many times slower than the solution, on kVerdictCard, fails.
inline constexpr double kSlowestAllowed = 10;

/// In a handout's lesson, which has no solutions: their estimates on kVerdictCard.
inline constexpr const char* kSolutionSecondsFile = "solution-seconds.json";

/// The case on which a check estimates a step.
Case estimate_case_of(const Lesson& lesson, const Step& step);

/// The content of kSolutionSecondsFile, from the verdicts on a lesson's solutions.
std::string solution_seconds_json(const std::vector<Verdict>& verdicts);

/// Sets a learner's kernels beside the solution's on the virtual GPU. It remembers what it has
/// estimated, and keeps the solutions' times in the user's cache.
class SpeedJudge {
 public:
  /// Estimates the step with the files in a folder. Throws KernelError or MachineError.
  using Estimator = std::function<Estimates(const fs::path& folder, const EstimateRequest&)>;

  struct Subject {
    const Lesson* lesson = nullptr;
    const Step* step = nullptr;
    Backend backend = Backend::cuda;
    fs::path folder;
    /// The learner's card.
    std::string card;
    /// The names of the files that the step uses.
    std::vector<fs::path> files;
  };

  struct Outcome {
    std::optional<StepSpeed> shown;
    /// On kVerdictCard.
    std::optional<StepSpeed> judged;
    /// Why there is neither.
    std::string trouble;

    [[nodiscard]] bool is_too_slow() const;
  };

  Outcome estimate(const Subject& subject, const Estimator& estimator);

  /// Adds the outcome to a verdict that has passed so far, and fails it if it is too slow.
  static void judge(const Outcome& outcome, const Lesson& lesson, StepVerdict& verdict);

 private:
  const Estimates& estimates_for(const Subject& subject, const fs::path& folder,
                                 const EstimateRequest& request, const Estimator& estimator);
  std::vector<double> solution_seconds(const Subject& subject, const EstimateRequest& request,
                                       const Estimator& estimator);

  /// By the folder, and by a hash of all that an estimate depends on.
  std::map<std::pair<fs::path, std::uint64_t>, Estimates> known_;
};

}  // namespace lockstep
