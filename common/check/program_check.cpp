#include "check/program_check.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>

#include "check/comparison.hpp"
#include "host/build/build.hpp"
#include "host/order/timeline.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

using programs::Flavour;
using record::Mode;

constexpr double kLeastFullSeconds = 1200;
// Below this, a count of elements could be some other size by chance.
constexpr std::size_t kLeastTellingCount = 1000;

void fail_with(const std::optional<Finding>& finding) {
  if (finding) throw KernelError(*finding);
}

void require_driver(const DeviceInfo& device) {
  if (device.backend != Backend::cuda && device.emulated()) {
    throw Unavailable(fmt::format(
        "a host program needs a real {} driver, and cannot run on the emulator. `lockstep "
        "devices` lists the drivers, and says how to install one.",
        words(device.backend).title));
  }
}

programs::Needs needs_of(const HostProgram& program) {
  return {program.libraries, static_cast<bool>(program.ranks)};
}

/// One executable serves all the steps.
programs::Needs needs_of(const Lesson& lesson) {
  programs::Needs all;
  for (const Step& step : lesson.steps) {
    if (!step.program) continue;
    const programs::Needs own = needs_of(*step.program);
    all.mpi |= own.mpi;
    for (const std::string& name : own.libraries) {
      if (std::ranges::count(all.libraries, name) == 0) all.libraries.push_back(name);
    }
  }
  return all;
}

/// Sets the command line, the ranks and the files.
void pose(programs::RunRequest& request, const HostProgram& program,
          const programs::Executable& built, const Problem& problem) {
  if (program.arguments) request.arguments = program.arguments(problem.size);
  if (program.ranks) request.ranks = program.ranks(problem.size);
  if (!program.runs_alone) request.files = built.kernel_files();
  for (const HostArray& array : problem.arrays()) {
    if (array.role == HostArray::Role::output) continue;
    request.files[array.name + ".bin"].assign(reinterpret_cast<const char*>(array.content.data()),
                                              array.bytes);
  }
}

/// Fills `results` from the files that a program has left, or says which is not as it should be.
std::optional<Finding> read_files(const Problem& problem, const programs::Run& run,
                                  Results& results) {
  for (const HostArray& array : problem.arrays()) {
    if (array.role == HostArray::Role::input) {
      results.contents.push_back(array.content);
      continue;
    }
    const std::optional<std::string> left = run.file(array.name + ".bin", array.bytes + 1);
    if (!left || left->size() != array.bytes) {
      std::string found = "it is not there";
      if (left)
        found = left->size() > array.bytes ? "has more" : "has " + with_commas(left->size());
      return Finding{.kind = FindingKind::wrong_result,
                     .title = fmt::format("wrong result in `{}`", array.name),
                     .detail = fmt::format("{}.bin should have {}, but {}.", array.name,
                                           counted(array.bytes, "byte"), found)};
    }
    const auto bytes = std::as_bytes(std::span(*left));
    results.contents.emplace_back(bytes.begin(), bytes.end());
  }
  return std::nullopt;
}

/// The first way in which the files that a program has left fail its problem.
std::optional<Finding> judge_files(const Problem& problem, const programs::Run& run) {
  Results results;
  const std::optional<Finding> unreadable = read_files(problem, run, results);
  return unreadable ? unreadable : judge(problem, results);
}

}  // namespace

Results run_host_program(const HostProgram& program, const DeviceInfo& device,
                         const fs::path& folder, const Problem& problem) {
  require_driver(device);
  const bool is_nvidias = device.backend == Backend::cuda && device.is_gpu();
  const programs::Executable built(device.backend, folder,
                                   is_nvidias ? Flavour::for_nvidia : Flavour::quick_to_run, 0,
                                   needs_of(program));
  programs::RunRequest request{.mode = Mode::free, .timeout_seconds = kLeastFullSeconds};
  pose(request, program, built, problem);
  const programs::Run run(built, request);
  fail_with(run.objection());
  fail_with(run.bad_ending());
  Results results;
  fail_with(read_files(problem, run, results));
  return results;
}

StepVerdict ProgramCheck::check(const Step& step) {
  step_ = &step;
  warnings_.clear();
  verdict_ = {.title = step.title, .is_program = true};
  for (const fs::path& file : programs::program_files(lesson_.backend, request_.folder)) {
    verdict_.files[file] = {};
  }
  try {
    require_driver(device_);
    // The rehearsal goes first to spare a driver, and CUDA's strict runs use none.
    Pending first =
        begin(step.cases.front(), Mode::strict, Flavour::quick_to_build,
              lesson_.backend == Backend::cuda ? std::launch::async : std::launch::deferred);
    rehearse();
    try_refusals();
    const Attempt attempt = finish(std::move(first));
    require_right_or_blame_kernels(attempt);
    const bool met = meets_goals(attempt);
    std::future<std::vector<Finding>> kernels;
    if (met) {
      kernels = start_inspection(attempt.problem);
      for (const Case& instance : std::span(step.cases).subspan(1))
        require_right_or_blame_kernels(
            attempt_with(instance, Mode::strict, Flavour::quick_to_build));
    }
    std::future<SpeedJudge::Outcome> speed =
        met ? start_estimate() : std::future<SpeedJudge::Outcome>();
    if (met) run_large_cases();
    verdict_.failed_case = step.describe(step.cases.front());
    require_sound(kernels);
    if (met && request_.full && step.program->full) run_full_case(*step.program->full);
    verdict_.failed_case.clear();
    if (speed.valid() && verdict_.status == Status::pass)
      SpeedJudge::judge(speed.get(), *lesson_.lesson, verdict_);
  } catch (const KernelError& error) {
    verdict_.fail(error.findings());
  } catch (const Unavailable& absent) {
    verdict_.give_up(Status::skip, absent.what());
  } catch (const MachineError& error) {
    verdict_.give_up(Status::error, error.what());
  }
  verdict_.add_warnings(warnings_);
  return std::move(verdict_);
}

const programs::Executable& ProgramCheck::executable(Flavour flavour) {
  if (!compile_errors_.empty()) throw KernelError(compile_errors_);
  std::unique_ptr<programs::Executable>& built = executables_[flavour];
  try {
    if (!built) {
      built = std::make_unique<programs::Executable>(lesson_.backend, request_.folder, flavour,
                                                     options_.timeout_seconds,
                                                     needs_of(*lesson_.lesson));
    }
  } catch (const KernelError& error) {
    compile_errors_ = error.findings();
    throw;
  }
  return *built;
}

ProgramCheck::Pending ProgramCheck::begin(const Case& instance, Mode mode, Flavour flavour,
                                          std::launch when, bool is_full) {
  const HostProgram& program = *step_->program;
  const programs::Executable& built = executable(flavour);
  collect_warnings(built.warnings(), warnings_);
  programs::RunRequest request{.mode = mode, .timeout_seconds = options_.timeout_seconds};
  if (is_full) request.timeout_seconds = std::max(request.timeout_seconds, kLeastFullSeconds);
  // A program that nvcc built leaves no record to follow.
  if (is_full && request_.progress && flavour != programs::Flavour::for_nvidia) {
    request.progress = [&, all = program.full.value_or(HostProgram::Full{}).kernels](
                           std::size_t kernels) {
      request_.progress(lesson_.backend, static_cast<double>(kernels) / static_cast<double>(all));
    };
    request.progress(0);
  }
  Problem problem(instance, (request_.seed * 1000) + attempts_++);
  step_->pose(problem);
  pose(request, program, built, problem);
  // One rank shows where the answer comes from as well as several, and sooner.
  if (mode == Mode::idle && &instance == &step_->cases.front()) request.ranks = 1;
  return {std::move(problem), std::async(when, [&built, request = std::move(request)] {
            return std::make_unique<programs::Run>(built, request);
          })};
}

ProgramCheck::Attempt ProgramCheck::finish(Pending pending) {
  verdict_.failed_case = step_->describe(pending.problem.size);
  std::unique_ptr<programs::Run> run = pending.run.get();
  verdict_.output = run->ending().output;
  for (const record::Device& device : run->history().all<record::Device>()) {
    if (lesson_.backend == Backend::cuda || trim(device.name) == device_.name) continue;
    lesson_.device = {.backend = lesson_.backend, .name = device.name, .kind = DeviceKind::gpu};
  }
  if (lesson_.backend == Backend::cuda && !runs_on_nvidia() && !device_.emulated()) {
    lesson_.emulated = true;
    lesson_.device = {.backend = Backend::cuda, .name = "emulator", .kind = DeviceKind::emulator};
  }
  return {std::move(pending.problem), std::move(run)};
}

void ProgramCheck::require_right(const Attempt& attempt) {
  const programs::Run& run = *attempt.run;
  for (std::size_t rank = 0; rank < run.ranks(); ++rank)
    collect_warnings(run.hazards(rank).warnings(), warnings_);
  fail_with(run.objection());
  fail_with(run.in_any_rank([&](std::size_t rank) { return run.hazards(rank).race(); }));
  std::optional<Finding> ending = run.bad_ending();
  if (ending && step_->program->runs_alone && WIFEXITED(run.ending().status)) {
    ending->cure = "This step runs the program without its kernel files. Embed the kernel in it.";
  }
  fail_with(ending);
  // The emulator follows each byte, so for CUDA it has said this already.
  if (lesson_.backend != Backend::cuda) {
    fail_with(
        run.in_any_rank([&](std::size_t rank) { return run.hazards(rank).unfilled_buffer(); }));
  }
  std::optional<Finding> wrong = judge_files(attempt.problem, run);
  if (wrong && !run.history().entries().empty()) {
    if (std::string missing = run.hazards().missing_step(); !missing.empty())
      wrong->cure = std::move(missing);
  }
  fail_with(wrong);
}

/// A kernel's fault says more than the wrong result or the crash that comes of it.
void ProgramCheck::require_right_or_blame_kernels(const Attempt& attempt) {
  try {
    require_right(attempt);
  } catch (const KernelError& error) {
    const FindingKind kind = error.findings().front().kind;
    if (kind == FindingKind::wrong_result || kind == FindingKind::crash) {
      std::future<std::vector<Finding>> kernels = start_inspection(attempt.problem);
      require_sound(kernels);
    }
    throw;
  }
}

std::future<std::vector<Finding>> ProgramCheck::start_inspection(const Problem& problem) {
  // CUDA's kernels are inspected in every strict run.
  if (lesson_.backend == Backend::cuda) return {};
  const programs::Executable& built = executable(Flavour::quick_to_build);
  programs::RunRequest request{.timeout_seconds = options_.timeout_seconds,
                               .inspects_kernels = true};
  pose(request, *step_->program, built, problem);
  return std::async(std::launch::async,
                    [&built, request] { return programs::Run(built, request).kernel_findings(); });
}

void ProgramCheck::require_sound(std::future<std::vector<Finding>>& kernels) {
  if (!kernels.valid()) return;
  try {
    std::vector<Finding> findings = kernels.get();
    collect_warnings(findings, warnings_);
    std::erase_if(findings, [](const Finding& each) { return !is_error(each.kind); });
    if (!findings.empty()) throw KernelError(findings.front());
  } catch (const Unavailable& why) {
    verdict_.remarks.push_back(fmt::format("The kernels were not inspected: {}", why.what()));
  }
}

/// A run in which kernels do nothing. It cannot crash a driver with a buffer that is too short,
/// and its answer can be right only if the device has no part in it.
void ProgramCheck::rehearse() {
  const Attempt attempt = attempt_with(step_->cases.front(), Mode::idle, Flavour::quick_to_build);
  if (attempt.run->ending().limit != Ending::Limit::none) fail_with(attempt.run->bad_ending());
  for (const HostArray& array : attempt.problem.arrays()) {
    const std::size_t each = size_of(array.type.value_or(ScalarType::u8));
    if (each == 1 || array.bytes / each < kLeastTellingCount) continue;
    fail_with(attempt.run->hazards().elements_for_bytes(array.bytes / each, each));
  }
  if (judge_files(attempt.problem, *attempt.run)) return;
  throw KernelError(Finding{
      .kind = FindingKind::wrong_result,
      .title = "the answer does not come from the device",
      .detail = "It is right even when no kernel is allowed to run, so the host has computed it.",
      .cure = "Launch the kernel, and write out what you download from the device."});
}

void ProgramCheck::try_refusals() {
  for (const Case& instance : step_->program->refused) {
    const Attempt attempt = attempt_with(instance, Mode::idle, Flavour::quick_to_build);
    const Ending& ending = attempt.run->ending();
    std::string detail;
    if (Activity(attempt.run->history(), lesson_.backend).kernels > 0) {
      detail = "The kernel was launched, and would have gone out of bounds or left work undone.";
    } else if (ending.status == 0) {
      detail = "The program ended with exit code 0, as though all were well.";
    } else {
      fail_with(attempt.run->objection());
      if (!WIFEXITED(ending.status)) fail_with(attempt.run->bad_ending());
      if (!trim(ending.output).empty()) continue;
      detail = "The program gave up, but did not say why.";
    }
    throw KernelError(Finding{
        .kind = FindingKind::bad_launch,
        .title = "bad arguments were not refused",
        .label = instance.flavour,
        .detail = detail,
        .cure = "Check the arguments before anything is launched, and throw an exception that says "
                "what is wrong."});
  }
}

bool ProgramCheck::meets_goals(const Attempt& attempt) {
  const programs::History& history = attempt.run->history();
  if (lesson_.backend == Backend::vulkan && !attempt.run->was_validated()) {
    verdict_.remarks.emplace_back(
        "Vulkan's rules were not validated. For that: sudo apt-get install "
        "vulkan-validationlayers");
  }
  if (step_->program->shows_timeline) verdict_.timeline = draw_timeline(history, lesson_.backend);
  std::vector<Activity> ranks;
  ranks.reserve(attempt.run->ranks());
  for (std::size_t rank = 0; rank < attempt.run->ranks(); ++rank)
    ranks.emplace_back(attempt.run->history(rank), lesson_.backend);
  for (const ProgramGoal& goal : step_->program->goals) {
    // The figure is that of the first rank to miss the goal, or else of the last.
    Goal::Outcome outcome{.met = true};
    for (std::size_t rank = 0; outcome.met && rank < ranks.size(); ++rank) {
      outcome = goal.measure(ranks[rank], attempt.problem.size);
      if (ranks.size() > 1 && !outcome.figure.empty())
        outcome.figure = fmt::format("rank {}: {}", rank, outcome.figure);
    }
    if (!outcome.figure.empty()) verdict_.remarks.push_back(outcome.figure);
    if (outcome.met) continue;
    verdict_.miss_goal(goal.description, goal.cure);
    return false;
  }
  return true;
}

bool ProgramCheck::runs_on_nvidia() const {
  return lesson_.backend == Backend::cuda && device_.is_gpu() && !cudart::find_nvcc().empty();
}

std::future<SpeedJudge::Outcome> ProgramCheck::start_estimate() {
  if (lesson_.backend != Backend::cuda || !request_.estimates) return {};
  // The virtual GPU knows nothing of messages, nor of the time that cuBLAS takes.
  const programs::Needs needs = needs_of(*lesson_.lesson);
  if (needs.mpi || !needs.libraries.empty()) return {};
  const auto estimator = [this, &own = executable(Flavour::quick_to_build)](
                             const fs::path& folder, const EstimateRequest& wanted) {
    const bool is_own = folder == request_.folder;
    if (!is_own && !solution_)
      solution_ = std::make_unique<programs::Executable>(
          Backend::cuda, folder, Flavour::quick_to_build, options_.timeout_seconds);
    Problem problem(estimate_case_of(*lesson_.lesson, *step_), 0);
    step_->pose(problem);
    programs::RunRequest request{
        .mode = Mode::free, .timeout_seconds = options_.timeout_seconds, .estimates = wanted};
    pose(request, *step_->program, own, problem);
    const programs::Run run(is_own ? own : *solution_, request);
    fail_with(run.bad_ending());
    return run.estimates();
  };
  return std::async(std::launch::async, &SpeedJudge::estimate, &speed_,
                    SpeedJudge::Subject{lesson_.lesson,
                                        step_,
                                        Backend::cuda,
                                        request_.folder,
                                        request_.card,
                                        {program_file_name(Backend::cuda)}},
                    estimator);
}

void ProgramCheck::run_large_cases() {
  for (const Case& instance : step_->large) {
    const Attempt attempt = attempt_with(
        instance, Mode::free, runs_on_nvidia() ? Flavour::for_nvidia : Flavour::quick_to_build);
    require_right(attempt);
    if (step_->program->shows_timeline && !runs_on_nvidia()) {
      verdict_.timeline = draw_timeline(attempt.run->history(), lesson_.backend);
    }
  }
}

void ProgramCheck::run_full_case(const HostProgram::Full& full) {
  const Attempt attempt = finish(
      begin(full.size, Mode::free, runs_on_nvidia() ? Flavour::for_nvidia : Flavour::quick_to_run,
            std::launch::deferred, true));
  require_right(attempt);
  const Ending& ending = attempt.run->ending();
  verdict_.remarks.push_back(fmt::format(
      "{}: {}{}, in {} of memory", step_->describe(full.size), in_seconds(ending.seconds),
      lesson_.emulated ? " (the emulator's time, not a GPU's)" : "", in_bytes(ending.peak_bytes)));
  if (step_->program->shows_timeline && !runs_on_nvidia()) {
    verdict_.timeline = draw_timeline(attempt.run->history(), lesson_.backend);
  }
  if (ending.peak_bytes <= full.max_memory_bytes) return;
  verdict_.miss_goal(
      fmt::format("to need less than {} of memory", in_bytes(full.max_memory_bytes)),
      "Make a few buffers at the start, and use them again for each part of the data.");
}

}  // namespace lockstep
