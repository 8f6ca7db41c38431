#pragma once

#include "compute/device_info.hpp"
#include "course/catalogue.hpp"
#include "findings/estimate.hpp"

namespace lockstep {

/// Ordered so that the greatest of a lesson's steps is the lesson's own.
enum class Status : std::uint8_t { pass, skip, error, fail, timeout };

std::string_view name_of(Status status);

/// What the virtual GPU says of a step that gives the right answer.
struct StepSpeed {
  /// On the learner's card.
  Estimate estimate;
  /// The case that it is for: "n = 1,048,576".
  std::string size;
  /// 0 if the solution is not at hand.
  double solution_seconds = 0;
  /// The learner's own best so far; 0 if they have none.
  double best_seconds = 0;

  /// "about 1.9 ms on an RTX 3060, 3.1 times slower than the solution; line 6 takes 70%".
  [[nodiscard]] std::string in_words() const;
};

/// All that is needed to pose a case again with the same numbers.
struct Attempt {
  Case instance;
  std::uint64_t seed = 0;
  std::uint32_t subgroup_size = kModelLanes;
};

struct StepVerdict {
  std::string title;
  Status status = Status::pass;
  /// The case that failed: "n = 257".
  std::string failed_case;
  /// One sentence on why it did not pass.
  std::string reason;
  /// The answer was right, but a goal in the inspector's counts was missed.
  bool missed_goal = false;
  /// Why it did not pass, and then any warnings.
  std::vector<Finding> findings;
  /// Figures and notices for the learner.
  std::vector<std::string> remarks;
  /// What kernels printed in the last case that was inspected or that failed.
  std::string output;
  /// From the goal's case, or else the first; for a tuned version, the last.
  Inspection inspection;
  /// The kernel files that the step used, with the names of their integer parameters.
  std::map<fs::path, std::vector<std::string>> files;
  /// The learner wrote a whole program, and `output` is its own.
  bool is_program = false;
  /// Lines of fixed-width text that draw a program's commands.
  std::vector<std::string> timeline;
  std::optional<StepSpeed> speed;
  /// The goal that it missed is the one on speed, which every step has.
  bool is_too_slow = false;
  /// The case that was tried last, which after a failure is the one that failed.
  std::optional<Attempt> last_attempt;

  /// The first finding is the cause.
  void fail(std::vector<Finding> errors);
  /// Comes last. If the step has failed, its reason names the first as the likely cause.
  void add_warnings(const std::vector<Finding>& warnings);
  /// `description` completes "the goal is ...".
  void miss_goal(std::string_view description, std::string_view cure);
  /// For a skip, or a fault of the machine.
  void give_up(Status why, std::string explanation);
};

/// The result of one lesson in one language.
struct Verdict {
  const Lesson* lesson = nullptr;
  Backend backend = Backend::opencl;
  /// Without a name if none could be opened.
  DeviceInfo device;
  /// Whether any step ran on the emulator in place of a driver.
  bool emulated = false;
  bool inspected = false;
  std::vector<StepVerdict> steps;

  [[nodiscard]] Status status() const;
  /// The step that decides the status.
  [[nodiscard]] const StepVerdict& worst() const;
  /// "saxpy, with n = 257: ...", or "" for a pass.
  [[nodiscard]] std::string reason() const;
};

}  // namespace lockstep
