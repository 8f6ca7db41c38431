#pragma once

#include <future>
#include "check/checker.hpp"
#include "course/host_program.hpp"
#include "host/run/run.hpp"

namespace lockstep {

/// Judges the steps of one lesson in which the learner writes a whole program, compiling it once.
class ProgramCheck {
 public:
  /// Corrects the device in `lesson` to the one that the program chooses.
  ProgramCheck(const CheckRequest& request, const DeviceOptions& options, Verdict& lesson,
               SpeedJudge& speed)
      : request_(request),
        options_(options),
        lesson_(lesson),
        speed_(speed),
        device_(lesson.device) {}

  StepVerdict check(const Step& step);

 private:
  /// A run, and the problem that it was given.
  struct Attempt {
    Problem problem;
    std::unique_ptr<programs::Run> run;
  };

  /// An attempt whose run may not have ended.
  struct Pending {
    Problem problem;
    std::future<std::unique_ptr<programs::Run>> run;
  };

  const programs::Executable& executable(programs::Flavour flavour);
  Pending begin(const Case& instance, record::Mode mode, programs::Flavour flavour,
                std::launch when = std::launch::deferred, bool is_full = false);
  Attempt finish(Pending pending);
  Attempt attempt_with(const Case& instance, record::Mode mode, programs::Flavour flavour) {
    return finish(begin(instance, mode, flavour));
  }
  /// Throws KernelError unless the attempt was sound and its answer is right.
  void require_right(const Attempt& attempt);
  void require_right_or_blame_kernels(const Attempt& attempt);
  /// Runs an OpenCL or Vulkan program once more, with its kernels under the inspector.
  std::future<std::vector<Finding>> start_inspection(const Problem& problem);
  void require_sound(std::future<std::vector<Finding>>& kernels);

  void rehearse();
  void try_refusals();
  bool meets_goals(const Attempt& attempt);
  /// Gives nothing unless the program is CUDA's, whose kernels run on the emulator.
  std::future<SpeedJudge::Outcome> start_estimate();
  void run_large_cases();
  void run_full_case(const HostProgram::Full& full);
  [[nodiscard]] bool runs_on_nvidia() const;

  const CheckRequest& request_;
  const DeviceOptions& options_;
  Verdict& lesson_;
  SpeedJudge& speed_;
  /// The solution, if its estimate was not in the cache.
  std::unique_ptr<programs::Executable> solution_;
  DeviceInfo device_;
  std::map<programs::Flavour, std::unique_ptr<programs::Executable>> executables_;
  std::vector<Finding> compile_errors_;
  std::uint64_t attempts_ = 0;

  const Step* step_ = nullptr;
  StepVerdict verdict_;
  std::vector<Finding> warnings_;
};

}  // namespace lockstep
