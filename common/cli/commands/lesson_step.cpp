#include "cli/commands/lesson_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "backends/isolated/isolated.hpp"
#include "check/comparison.hpp"
#include "launch/trace.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

[[noreturn]] void refuse_language(const Lesson& lesson, Backend backend) {
  throw InputError(fmt::format("{} has no step in {}. Choose another language with --backend.",
                               lesson.folder, words(backend).title));
}

}  // namespace

bool names_a_lesson(const Options& options) {
  if (fs::is_regular_file(options.file) || fs::path(options.file).has_extension()) {
    if (options.step == 0 && options.size == 0 && !options.solutions && !options.tuned)
      return false;
    throw InputError(
        "--step, --size, --solutions and --tuned are for a lesson, as in `lockstep profile 7 "
        "--step 2`.");
  }
  const LaunchWords& launch = options.launch;
  if (!launch.groups.empty() || !launch.group_size.empty() || !launch.kernel.empty() ||
      !launch.subgroup_size.empty() || !launch.defines.empty() || !launch.constants.empty() ||
      !launch.arguments.empty() || !options.saves.empty()) {
    throw InputError(fmt::format(
        "there is no file \"{}\", and a lesson brings its own launch. Name a .cl, .cu or .comp "
        "file, or leave out the launch's options.",
        options.file));
  }
  return true;
}

std::vector<const Step*> steps_in(const Options& options, const Lesson& lesson, Backend backend) {
  std::vector<const Step*> steps;
  for (const Step& step : lesson.steps) {
    if (step.approaches.front().speaks(backend)) steps.push_back(&step);
  }
  if (steps.empty()) refuse_language(lesson, backend);
  if (options.step > steps.size())
    throw InputError(fmt::format("{} has {}. Give --step one of those.", lesson.folder,
                                 counted(steps.size(), "step")));
  return steps;
}

Backend language_of(Context& context, const Lesson& lesson) {
  std::vector<Backend> followed = lesson.languages_among(context.followed());
  std::ranges::stable_partition(followed, [](Backend each) { return each == Backend::cuda; });
  if (context.options.solutions || context.options.tuned) return followed.front();
  return std::ranges::max(followed, {}, [&](Backend backend) {
    fs::file_time_type latest = fs::file_time_type::min();
    for (const fs::path& starter : exercise_files(lesson.starters, {backend})) {
      const fs::path file = context.workspace().folder_of(lesson) / starter.filename();
      const bool is_edited = backend_of_file(file.filename().string()) && fs::exists(file) &&
                             read_bytes(file, kMaxTextBytes) != read_bytes(starter, kMaxTextBytes);
      if (is_edited) latest = std::max(latest, fs::last_write_time(file));
    }
    return latest;
  });
}

std::string step_title(const Lesson& lesson, std::size_t index, const Step& step, Backend backend,
                       const Case& instance) {
  return fmt::format("{}, step {} ({}) in {}, with {}", lesson.folder, index + 1, step.title,
                     words(backend).title, step.describe(instance));
}

LessonCase::LessonCase(const Options& options, const Verdict& verdict, fs::path folder)
    : device_(options.device), backend_(verdict.backend), folder_(std::move(folder)) {
  if (verdict.steps.empty()) refuse_language(*verdict.lesson, backend_);
  const auto failed = std::ranges::find_if(
      verdict.steps, [](const StepVerdict& each) { return each.status >= Status::fail; });
  verdict_ = failed != verdict.steps.end() ? *failed : verdict.steps.back();
  const std::vector<const Step*> steps = steps_in(options, *verdict.lesson, backend_);
  const auto found = std::ranges::find(steps, verdict_.title, &Step::title);
  if (found == steps.end()) throw MachineError(verdict_.reason);
  step_ = *found;

  const bool has_failed_case = failed != verdict.steps.end() && !verdict_.is_too_slow;
  attempt_ = {step_->cases.empty() ? Case{} : step_->cases.front(), options.seed.value_or(0)};
  if (has_failed_case) attempt_ = verdict_.last_attempt.value_or(attempt_);
  const auto index = static_cast<std::size_t>(found - steps.begin());
  title_ = step_->program
               ? fmt::format("{}, step {} ({})", verdict.lesson->folder, index + 1, step_->title)
               : step_title(*verdict.lesson, index, *step_, backend_, attempt_.instance);
  if (attempt_.subgroup_size != kModelLanes)
    title_ += fmt::format(", {}s of {}", words(backend_).warp, attempt_.subgroup_size);

  device_.selector.clear();
  device_.card.clear();
  device_.inspect = device_.quick_compile = true;
  device_.subgroup_size = attempt_.subgroup_size;
}

LessonCase LessonCase::find(Context& context) {
  const Options& options = context.options;
  const Lesson& lesson = context.catalogue.find(options.file);
  if (options.solutions) require_solutions(lesson);
  const Backend backend = language_of(context, lesson);
  steps_in(options, lesson, backend);
  const CheckRequest request{
      .folder = options.solutions ? lesson.solutions : context.workspace().folder_of(lesson),
      .seed = options.seed.value_or(0),
      .wants_step = [&](std::size_t each) { return options.step == 0 || each + 1 == options.step; },
      .stop_at_first_failure = true,
      .estimates = false};
  return {options, context.checker(backend).check(lesson, request), request.folder};
}

std::vector<Finding> LessonCase::attempt(
    const std::function<std::vector<Finding>(Plan&, Device&)>& run) const {
  Problem problem(attempt_.instance, attempt_.seed);
  const std::any posed = step_->pose(problem);
  KernelCache cache(open_isolated(backend_, device_));
  try {
    Plan plan(cache, problem, folder_);
    step_->approaches.front().record(plan, posed);
    plan.reset();
    std::vector<Finding> findings = run(plan, cache.device());
    if (has_error(findings)) return findings;
    if (const std::optional<Finding> wrong = judge(problem, plan.download()))
      findings.insert(findings.begin(), *wrong);
    return findings;
  } catch (const KernelError& error) {
    return error.findings();
  }
}

KernelRun LessonCase::inspect() const {
  KernelRun run{.file = title_, .device = {.backend = backend_}, .inspected = true};
  if (step_->program) {
    // The check has run the program under the inspector, and given it its inputs.
    if (verdict_.status == Status::skip || verdict_.status == Status::error)
      throw MachineError(verdict_.reason);
    run.inspection = verdict_.inspection;
    run.inspection.findings = verdict_.findings;
    run.output = verdict_.output;
    if (verdict_.status != Status::pass && !has_error(verdict_.findings))
      run.inspection.findings.push_back(
          {.title = "the step does not pass", .detail = verdict_.reason});
    return run;
  }
  std::vector<Finding> findings = attempt([&](Plan& plan, Device& device) {
    run.device = device.info();
    for (const Command& command : plan.batch().commands | std::views::reverse) {
      if (const auto* launch = std::get_if<Launch>(&command)) run.shape = launch->shape;
    }
    plan.run();
    run.inspection = device.take_inspection();
    run.output = device.take_output();
    return run.inspection.findings;
  });
  run.inspection.findings = std::move(findings);
  return run;
}

trace::Trace LessonCase::trace(const trace::Request& request) const {
  if (step_->program) {
    throw InputError(fmt::format(
        "{} is a whole program, and a trace is of one kernel. Put the kernel in a file of its own "
        "with a `// launch:` comment, and trace that.",
        title_));
  }
  trace::Trace made;
  std::vector<Finding> findings = attempt([&](Plan& plan, Device& device) {
    made = trace_batch(device, plan.batch(), request);
    return made.findings;
  });
  made.findings = std::move(findings);
  return made;
}

}  // namespace lockstep::cli
