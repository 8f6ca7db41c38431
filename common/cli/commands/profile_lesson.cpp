#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/inspect.hpp"
#include "cli/commands/lesson_step.hpp"
#include "cli/timing.hpp"
#include "launch/profile.hpp"
#include "support/errors.hpp"
#include "timing/trial.hpp"

namespace lockstep::cli {
namespace {

const Approach* tuned_for_gpus(const Step& step, Backend backend) {
  const auto found =
      std::find_if(step.approaches.begin() + 1, step.approaches.end(), [&](const Approach& each) {
        return each.speaks(backend) && each.target != Approach::Target::cpu;
      });
  return found == step.approaches.end() ? nullptr : &*found;
}

std::size_t step_to_profile(Context& context, const Lesson& lesson, Backend backend) {
  const Options& options = context.options;
  const std::vector<const Step*> steps = steps_in(options, lesson, backend);
  if (options.step > 0) return options.step - 1;
  for (std::size_t index = steps.size(); index-- > 0;) {
    if (options.tuned ? tuned_for_gpus(*steps[index], backend) != nullptr
                      : options.solutions || passing_folder(context, lesson, index, backend))
      return index;
  }
  if (!options.tuned) {
    context.notify(
        fmt::format("No step of your {} passes yet, so this is the speed of a wrong answer. "
                    "`lockstep check {}` says what is wrong.",
                    words(backend).title, lesson.number));
  }
  return 0;
}

/// A program is run by the check, which gives it its inputs.
KernelRun profile_program(Context& context, const Lesson& lesson, std::size_t index,
                          const fs::path& folder, const FileRequest& request) {
  if (request.backends.front() != Backend::cuda)
    throw InputError(
        "only a CUDA program can be profiled whole. Add --backend cuda, or profile its kernel's "
        "file.");
  KernelRun run{.file = request.file, .device = {.backend = Backend::cuda}};
  for (const std::string& card : request.estimates.cards) {
    const Verdict verdict =
        context.checker(Backend::cuda)
            .check(lesson, {.folder = folder,
                            .wants_step = [&](std::size_t each) { return each == index; },
                            .card = card});
    const StepVerdict& step = verdict.worst();
    if (step.status == Status::skip || step.status == Status::error)
      throw MachineError(step.reason);
    if (!step.speed) {
      run.inspection.findings =
          step.findings.empty() ? std::vector{Finding{.title = step.reason}} : step.findings;
      break;
    }
    run.estimates.push_back(step.speed->estimate);
  }
  return run;
}

}  // namespace

KernelRun profile_lesson(Context& context, FileRequest request) {
  const Options& options = context.options;
  const Lesson& lesson = context.catalogue.find(request.file);
  prepare_for_timing(options);
  if (options.solutions || options.tuned) require_solutions(lesson);
  const Backend backend = language_of(context, lesson);
  const std::size_t index = step_to_profile(context, lesson, backend);
  const Step& step = *steps_in(options, lesson, backend).at(index);
  const Approach* approach =
      options.tuned ? tuned_for_gpus(step, backend) : &step.approaches.front();
  if (approach == nullptr) {
    throw InputError(
        fmt::format("step {} of {} has no version that is tuned for GPUs. Leave out --tuned.",
                    index + 1, lesson.folder));
  }
  fs::path folder =
      options.solutions || options.tuned ? lesson.solutions : context.workspace().folder_of(lesson);
  if (options.tuned) folder /= "tuned";

  if (step.program && options.size > 0)
    throw InputError(
        "a host lesson's program is estimated at the lesson's size. Leave out --size.");
  Case size = estimate_case_of(lesson, step);
  if (!step.program)
    size = benchmark_case(step, step.benchmark.value_or(Benchmark{.size = size}), options.size);
  request.backends = {backend};
  request.file = step_title(lesson, index, step, backend, size);
  return step.program ? profile_program(context, lesson, index, folder, request)
                      : profile_step(step, *approach, folder, size, request);
}

}  // namespace lockstep::cli
