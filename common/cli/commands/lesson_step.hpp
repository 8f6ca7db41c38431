#pragma once

#include "cli/context.hpp"
#include "launch/kernel_run.hpp"
#include "trace/trace.hpp"

// For the commands that take a lesson in place of a file: inspect, profile and trace.

namespace lockstep::cli {

/// Whether the command's file is a lesson. Throws InputError for options that suit only the other.
bool names_a_lesson(const Options& options);

/// The steps that there are in this language, as a verdict lists them. Throws InputError if --step
/// is none of them.
std::vector<const Step*> steps_in(const Options& options, const Lesson& lesson, Backend backend);

/// Of the languages that the learner follows, the one whose files they saved last.
Backend language_of(Context& context, const Lesson& lesson);

/// "04-reduction, step 1 (sum) in CUDA, with n = 257".
std::string step_title(const Lesson& lesson, std::size_t index, const Step& step, Backend backend,
                       const Case& instance);

/// A step of a lesson with the kernels in some folder, on the case that is most worth a look.
class LessonCase {
 public:
  /// Takes the first step that fails in a verdict, on the case that failed. If none does, it takes
  /// the last step, on its first case.
  LessonCase(const Options& options, const Verdict& verdict, fs::path folder);
  /// Checks the lesson that the command's file names, to find that case.
  static LessonCase find(Context& context);

  [[nodiscard]] const std::string& title() const { return title_; }
  /// In both of these, a wrong result is among the findings.
  [[nodiscard]] KernelRun inspect() const;
  [[nodiscard]] trace::Trace trace(const trace::Request& request) const;

 private:
  /// Poses the case on the inspector. `run` makes its launches, and returns the findings.
  std::vector<Finding> attempt(
      const std::function<std::vector<Finding>(Plan&, Device&)>& run) const;

  DeviceOptions device_;
  Backend backend_;
  fs::path folder_;
  StepVerdict verdict_;
  const Step* step_ = nullptr;
  Attempt attempt_;
  std::string title_;
};

}  // namespace lockstep::cli
