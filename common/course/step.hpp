#pragma once

#include <any>

#include "course/plan.hpp"

namespace lockstep {

struct HostProgram;

/// A target in the inspector's counts or the virtual GPU's estimate, so that the verdict is the
/// same on every machine.
struct Goal {
  struct Outcome {
    bool met = false;
    /// What was counted, shown either way: "12.5 bytes read for each output".
    std::string figure;
  };

  /// Completes "The goal is ...": "no uncoalesced access".
  std::string description;
  /// A sentence on how to get there.
  std::string cure;
  std::function<Outcome(const Inspection&)> measure;
  /// Advice of these kinds misses the goal, and is shown.
  std::vector<FindingKind> forbidden;
  /// Where Lesson::virtual_gpu holds, a goal is also met by the loads and stores that are left once
  /// the kernel is compiled for a GPU. Set this if merging them would hide what the goal is about.
  bool only_as_written = false;
  /// In place of `measure`: judges the estimate of Step::estimate_case on kVerdictCard, for what
  /// counts of accesses cannot show, such as occupancy or arithmetic.
  std::function<Outcome(const Estimate&)> estimated;

  /// Shows the figure of `count` and is always met: for the cost that a later step removes.
  static Goal only_showing(Outcome (*count)(const Inspection&));
};

/// A way to solve a step's problem: the exercise, or a tuned version from solutions/*/tuned/.
struct Approach {
  enum class Target : std::uint8_t { any, cpu, gpu };

  std::string name;
  /// The kind of device on which it is benchmarked. It must be right on all of them.
  Target target = Target::any;
  std::vector<Backend> backends{kBackends.begin(), kBackends.end()};
  Features needs;
  /// Advice that this version earns by design, and that Step::tuned_is_clean lets pass.
  std::vector<FindingKind> tolerated;
  std::function<void(Plan&, const std::any& posed)> record;

  [[nodiscard]] bool speaks(Backend backend) const;
  [[nodiscard]] bool suits(const DeviceInfo& device) const;
};

struct Benchmark {
  /// Rows with one operation, type and size did the same work.
  std::string operation;
  std::string type = "f32";
  Case size;
  /// Further rows that run the exercise with these settings in place of launch.toml's.
  std::vector<Settings> sweep;
  /// On a GPU that `size` cannot fill, it grows, as far as this many elements. 0 keeps it as it is.
  std::size_t most_elements = 0;
};

/// One part of a lesson, with a verdict of its own.
struct Step {
  std::string title;
  /// What Case::x, y and z are called.
  std::vector<std::string> axes{"n"};
  /// Inspected, then run on the device. The first should show mistakes most clearly.
  std::vector<Case> cases;
  /// Run on the device only. The last is the one that remarks and pictures come from.
  std::vector<Case> large;
  /// Inspected as well for tuned versions, whose fast paths may need more data to be reached.
  std::vector<Case> tuned_cases;
  /// A device that lacks one of these is replaced by the emulator.
  Features needs;
  /// The emulator's subgroup sizes to inspect at. CUDA is always inspected at 32.
  std::vector<std::uint32_t> subgroup_sizes{32};
  /// The case on which goals are counted.
  Case goal_case;
  std::vector<Goal> goals;
  std::optional<Benchmark> benchmark;
  /// Show what upload, compile, launch and download took.
  bool shows_costs = false;
  /// The last large case gets the picture from `check --picture`.
  bool takes_picture = false;
  /// On the last of `tuned_cases`, a version tuned for GPUs fails if it has an uncoalesced access
  /// or a bank conflict.
  bool tuned_is_clean = false;
  /// Set by add_program_step(), where the learner writes a whole program and there is no plan.
  std::shared_ptr<const HostProgram> program;

  // LessonBuilder::step() sets these two.
  std::function<std::any(Problem&)> pose;
  /// The exercise, then the tuned versions.
  std::vector<Approach> approaches;

  /// The case on which a check estimates the step's speed. Without one, that is the benchmark's,
  /// cut down to a million elements, or else the last large case.
  std::optional<Case> estimate_case;

  /// "rows = 37, columns = 19, whole numbers".
  [[nodiscard]] std::string describe(const Case& instance) const;
};

bool provides(const Features& offered, const Features& needed);

}  // namespace lockstep
