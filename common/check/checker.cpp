#include "check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "check/comparison.hpp"
#include "check/macros.hpp"
#include "check/program_check.hpp"
#include "course/launch_file.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

// Far above what any lesson's small cases need, and low enough to name an endless loop at once.
constexpr std::uint64_t kCheckMaxSteps = 4'000'000;

std::string describe(const HostCosts& costs, const DeviceInfo& device) {
  return fmt::format(
      "upload {}, compile {}, set arguments {}, launch {}, download {}{}", in_seconds(costs.upload),
      in_seconds(costs.compile), in_seconds(costs.arguments), in_seconds(costs.launch),
      in_seconds(costs.download), device.emulated() ? " (the emulator's times, not a GPU's)" : "");
}

}  // namespace

/// Takes one approach to one step through the inspector, the goals and the device, in that order.
class Checker::StepCheck {
 public:
  StepCheck(Checker& checker, const CheckRequest& request, const Step& step,
            const Approach& approach, Verdict& lesson)
      : checker_(checker),
        request_(request),
        step_(step),
        approach_(approach),
        lesson_(lesson),
        folder_(request.tuned ? request.folder / "tuned" : request.folder) {
    verdict_.title = request.tuned ? fmt::format("{} ({})", step.title, approach.name) : step.title;
  }

  StepVerdict run() {
    try {
      if (!provides(lesson_.device.features, step_.needs) ||
          !provides(lesson_.device.features, approach_.needs)) {
        turn_to_emulator("this driver lacks a feature that the step needs");
      }
      if (lesson_.inspected) inspect_small_cases();
      if (!request_.tuned) pursue_goals();
      if (verdict_.status == Status::pass) run_and_estimate();
    } catch (const KernelError& error) {
      fail(error.findings());
    } catch (const Unavailable& absent) {
      verdict_.give_up(Status::skip, absent.what());
    } catch (const MachineError& error) {
      verdict_.give_up(Status::error, error.what());
    }
    verdict_.add_warnings(warnings_);
    return std::move(verdict_);
  }

 private:
  void inspect_small_cases() {
    const bool is_cuda = checker_.backend_ == Backend::cuda;
    for (const std::uint32_t width : is_cuda ? std::vector{32U} : step_.subgroup_sizes) {
      const std::string where =
          is_cuda || step_.subgroup_sizes.size() == 1
              ? ""
              : fmt::format(", {}s of {}", words(checker_.backend_).warp, width);
      for (const Case& instance : small_cases()) {
        attempt(checker_.cache_for(Purpose::inspect, width), instance, where);
        // A tuned version may reach its fast path only on its last case.
        if (request_.tuned || verdict_.inspection.costs.empty()) verdict_.inspection = inspection_;
      }
      if (width == kModelLanes) require_clean_accesses();
    }
  }

  /// Judges the case that was inspected last.
  void require_clean_accesses() {
    if (!request_.tuned || approach_.target != Approach::Target::gpu || !step_.tuned_is_clean ||
        step_.tuned_cases.empty()) {
      return;
    }
    for (const Finding& advice : inspection_.findings) {
      const bool is_waste =
          advice.kind == FindingKind::uncoalesced || advice.kind == FindingKind::bank_conflict;
      if (!is_waste || std::ranges::count(approach_.tolerated, advice.kind) > 0) continue;
      verdict_.findings.push_back(advice);
      verdict_.miss_goal("no uncoalesced access and no bank conflict in a version tuned for GPUs",
                         "");
    }
  }

  void pursue_goals() {
    if (step_.goals.empty()) return;
    if (!lesson_.inspected) {
      verdict_.remarks.emplace_back("the goal was not judged, since that needs the emulator");
      return;
    }
    attempt(checker_.cache_for(Purpose::inspect), step_.goal_case);
    verdict_.inspection = inspection_;
    for (const Goal& goal : step_.goals) {
      if (goal.estimated) {
        if (!meets_by_estimate(goal)) return;
        continue;
      }
      Goal::Outcome outcome = goal.measure ? goal.measure(inspection_) : Goal::Outcome{true};
      if (!outcome.met && lesson_.lesson->virtual_gpu && !goal.only_as_written) {
        const Goal::Outcome compiled = goal.measure(compiled_counts());
        if (compiled.met) outcome = compiled;
        if (compiled.met && !outcome.figure.empty())
          outcome.figure += ", once it is compiled for a GPU";
      }
      if (!outcome.figure.empty()) verdict_.remarks.push_back(outcome.figure);
      std::copy_if(inspection_.findings.begin(), inspection_.findings.end(),
                   std::back_inserter(verdict_.findings), [&](const Finding& advice) {
                     return std::count(goal.forbidden.begin(), goal.forbidden.end(), advice.kind) >
                            0;
                   });
      if (outcome.met && verdict_.findings.empty()) continue;
      verdict_.miss_goal(goal.description, goal.cure);
      return;
    }
  }

  /// The goal's case, counted in the code that a card would run.
  Inspection compiled_counts() {
    Problem problem(step_.goal_case, request_.seed);
    const std::any posed = step_.pose(problem);
    Inspection counts =
        estimate_plan(checker_.cache_for(Purpose::inspect), problem, posed, folder_, {}).inspection;
    // Only loads and stores are merged or kept in registers. The rest is counted as it is written.
    const auto is_plain = [](const SiteCost& cost) {
      return cost.operation == Operation::read || cost.operation == Operation::write;
    };
    std::erase_if(counts.costs, std::not_fn(is_plain));
    std::ranges::copy_if(inspection_.costs, std::back_inserter(counts.costs),
                         std::not_fn(is_plain));
    counts.findings = inspection_.findings;
    counts.accesses = inspection_.accesses;
    counts.uses_doubles = inspection_.uses_doubles;
    return counts;
  }

  Estimates estimate_plan(KernelCache& cache, const Problem& problem, const std::any& posed,
                          const fs::path& folder, const EstimateRequest& wanted) const {
    Plan plan(cache, problem, folder);
    approach_.record(plan, posed);
    plan.reset();
    return plan.estimate(wanted);
  }

  /// The step's estimate, still to be made. SpeedJudge remembers it, so asking twice costs nothing.
  std::function<SpeedJudge::Outcome()> speed_estimate() {
    SpeedJudge::Subject subject{lesson_.lesson, &step_, checker_.backend_, folder_, request_.card};
    for (const auto& [file, sizes] : verdict_.files) subject.files.push_back(file.filename());
    const auto estimator = [this, &cache = checker_.cache_for(Purpose::inspect)](
                               const fs::path& folder, const EstimateRequest& wanted) {
      auto& [problem, posed] = checker_.estimated_problems_[&step_];
      if (!problem) {
        problem = std::make_unique<Problem>(estimate_case_of(*lesson_.lesson, step_), 0);
        posed = step_.pose(*problem);
      }
      return estimate_plan(cache, *problem, posed, folder, wanted);
    };
    return [this, subject, estimator] { return checker_.speed_.estimate(subject, estimator); };
  }

  bool meets_by_estimate(const Goal& goal) {
    const SpeedJudge::Outcome speed = speed_estimate()();
    if (!speed.judged) {
      verdict_.miss_goal(
          goal.description,
          fmt::format("The virtual GPU could not estimate this kernel: {}.", speed.trouble));
      return false;
    }
    const Goal::Outcome outcome = goal.estimated(speed.judged->estimate);
    if (!outcome.figure.empty()) verdict_.remarks.push_back(outcome.figure);
    if (outcome.met) return true;
    verdict_.miss_goal(goal.description,
                       fmt::format("{} {}", speed.judged->estimate.whole().reason, goal.cure));
    verdict_.failed_case = speed.judged->size;
    return false;
  }

  /// The virtual GPU works in the inspector's process, while the device has the large cases.
  void run_and_estimate() {
    std::shared_future<SpeedJudge::Outcome> speed;
    if (lesson_.inspected && request_.estimates && !request_.tuned)
      speed = std::async(std::launch::async, speed_estimate());
    try {
      run_within_limits();
    } catch (const KernelError& error) {
      if (!speed.valid() || !may_be_cut_short(error) || !speed.get().is_too_slow()) throw;
      turn_to_emulator("this driver cuts a thread's long loops short");
      run_on_device();
    }
    verdict_.failed_case.clear();
    if (speed.valid()) SpeedJudge::judge(speed.get(), *lesson_.lesson, verdict_);
  }

  /// lavapipe stops a thread after 65,535 iterations and says nothing, so a kernel that gives all
  /// the work to a few threads looks wrong there when it is only slow.
  [[nodiscard]] bool may_be_cut_short(const KernelError& error) const {
    return checker_.backend_ == Backend::vulkan && lesson_.device.kind == DeviceKind::cpu &&
           error.findings().front().kind == FindingKind::wrong_result;
  }

  void turn_to_emulator(const std::string& why) {
    purpose_ = Purpose::emulate;
    lesson_.emulated = true;
    verdict_.remarks.push_back(why + ", so it ran on the emulator");
  }

  /// A launch that a common GPU takes is not wrong because this device allows less.
  void run_within_limits() {
    try {
      run_on_device();
    } catch (const KernelError& error) {
      const Finding& first = error.findings().front();
      if (first.code != FindingCode::past_limit ||
          checker_.cache_for(purpose_).device().info().emulated())
        throw;
      turn_to_emulator(fmt::format("this device has a lower limit than most ({})", first.detail));
      run_on_device();
    }
  }

  void run_on_device() {
    KernelCache& cache = checker_.cache_for(purpose_);
    const bool emulated = cache.device().info().emulated();
    if (!emulated || !lesson_.inspected) {
      for (const Case& instance : small_cases()) attempt(cache, instance);
    }
    for (const Case& instance : step_.large) attempt(cache, instance);
  }

  [[nodiscard]] std::vector<Case> small_cases() const {
    std::vector<Case> cases = step_.cases;
    if (request_.tuned)
      cases.insert(cases.end(), step_.tuned_cases.begin(), step_.tuned_cases.end());
    return cases;
  }

  void refuse_stray_settings(const Plan& plan) const {
    const Lesson& lesson = *lesson_.lesson;
    // They need not fail the steps that read no setting.
    if (plan.knobs().empty() && &step_ != &lesson.steps.back()) return;
    std::vector<std::string> read;
    for (const auto& knob : plan.knobs()) read.push_back(knob.key);
    require_known_settings(folder_ / kLaunchFileName, read,
                           {lesson.starters / kLaunchFileName, lesson.solutions / kLaunchFileName});
  }

  /// Throws KernelError unless the case passes.
  void attempt(KernelCache& cache, Case instance, bool is_showpiece, const std::string& where) {
    const Picture* picture = is_showpiece && step_.takes_picture ? request_.picture : nullptr;
    if (picture != nullptr) instance = {picture->width, picture->height, 1, "your picture"};
    verdict_.failed_case = step_.describe(instance) + where;
    if (request_.starts)
      request_.starts(*lesson_.lesson, lesson_.backend,
                      fmt::format("{}, with {}", step_.title, verdict_.failed_case));
    const std::uint64_t seed = (request_.seed * 1000) + attempts_++;
    const DeviceInfo& info = cache.device().info();
    verdict_.last_attempt = {instance, seed, info.emulated() ? info.subgroup_size : kModelLanes};
    Problem problem(instance, seed, picture);
    const std::any posed = step_.pose(problem);

    Device& device = cache.device();
    Plan plan(cache, problem, folder_);
    approach_.record(plan, posed);
    if (attempts_ == 1 && !request_.tuned && request_.refuses_stray_settings)
      refuse_stray_settings(plan);
    note_files(plan);
    if (is_showpiece && step_.shows_costs) {
      // A driver's first launch pays for work that it put off while compiling.
      plan.reset();
      plan.run();
    }
    plan.reset();
    plan.run();
    inspection_ = device.take_inspection();
    const std::string output = device.take_output();
    if (attempts_ == 1) verdict_.output = output;

    collect_warnings(inspection_.findings, warnings_);
    std::vector<Finding> errors = inspection_.findings;
    std::erase_if(errors, [](const Finding& finding) { return !is_error(finding.kind); });
    const Results results = plan.download();
    if (errors.empty()) {
      if (const std::optional<Finding> wrong = judge(problem, results)) errors.push_back(*wrong);
    }
    if (is_showpiece || !errors.empty()) draw(problem, results);
    if (!errors.empty()) {
      verdict_.output = output;
      throw KernelError(errors);
    }
    if (!is_showpiece) return;
    for (const Problem::Remark& remark : problem.remarks()) {
      verdict_.remarks.push_back(remark(results));
    }
    if (step_.shows_costs) {
      verdict_.remarks.push_back(
          fmt::format("{}: {}", step_.describe(instance), describe(plan.costs(), device.info())));
    }
  }

  void attempt(KernelCache& cache, const Case& instance, const std::string& where = {}) {
    attempt(cache, instance, !step_.large.empty() && &instance == &step_.large.back(), where);
  }

  void note_files(const Plan& plan) {
    for (const auto& [file, kernel] : plan.kernels()) {
      // A tuned version is meant to suit its device, and is no learner's answer.
      if (lesson_.inspected && !request_.tuned && !verdict_.files.contains(file))
        refuse_unsteady_macros(file, lesson_.device);
      std::vector<std::string>& sizes = verdict_.files[file];
      if (!sizes.empty()) continue;
      for (const Parameter& parameter : kernel->signature().parameters) {
        const bool is_integer = parameter.number && !parameter.number->floating;
        if (parameter.kind == Parameter::Kind::number && is_integer)
          sizes.push_back(parameter.name);
      }
    }
  }

  void draw(const Problem& problem, const Results& results) {
    if (request_.picture_folder.empty() || problem.illustrations().empty()) return;
    const fs::path folder = request_.picture_folder / words(checker_.backend_).id;
    std::vector<std::string> names;
    try {
      make_folder(folder);
      for (const auto& [name, illustration] : problem.illustrations()) {
        names.push_back(fmt::format("{}.png", name));
        save_png(illustration(results), folder / names.back());
      }
    } catch (const std::runtime_error& error) {
      verdict_.remarks.push_back(fmt::format("no pictures: {}", error.what()));
      return;
    }
    verdict_.remarks.push_back(
        fmt::format("wrote {} in {}", join(names, ", "), display_path(folder)));
  }

  void fail(std::vector<Finding> findings) {
    for (Finding& finding : findings) {
      if (finding.place.file.empty() && verdict_.files.size() == 1) {
        finding.place.file = display_path(verdict_.files.begin()->first);
      }
    }
    verdict_.fail(std::move(findings));
  }

  Checker& checker_;
  const CheckRequest& request_;
  const Step& step_;
  const Approach& approach_;
  Verdict& lesson_;
  fs::path folder_;
  Purpose purpose_ = Purpose::run;
  StepVerdict verdict_;
  Inspection inspection_;
  std::vector<Finding> warnings_;
  std::uint64_t attempts_ = 0;
};

Checker::Checker(Backend backend, DeviceOptions options, DeviceOpener open)
    : backend_(backend), options_(std::move(options)), open_(std::move(open)) {
  options_.card.clear();
  options_.quick_compile = true;
  options_.max_steps = kCheckMaxSteps;
}

KernelCache& Checker::cache_for(Purpose purpose, std::uint32_t subgroup_size) {
  std::unique_ptr<KernelCache>& slot = caches_[{purpose, subgroup_size}];
  if (!slot || !slot->device().usable()) {
    DeviceOptions options = options_;
    options.inspect = purpose == Purpose::inspect;
    options.inspects_samples = !options.inspect;
    options.subgroup_size = subgroup_size;
    if (purpose != Purpose::run) options.selector = "emulator";
    slot = std::make_unique<KernelCache>(open_(backend_, options));
  }
  return *slot;
}

Verdict Checker::check(const Lesson& lesson, const CheckRequest& request) {
  Verdict verdict{.lesson = &lesson, .backend = backend_};
  try {
    verdict.device = cache_for(Purpose::run).device().info();
  } catch (const MachineError& error) {
    const bool absent = dynamic_cast<const Unavailable*>(&error) != nullptr;
    verdict.steps.push_back({.title = "finding a device",
                             .status = absent ? Status::skip : Status::error,
                             .reason = capitalised(error.what())});
    return verdict;
  }
  verdict.emulated = verdict.device.emulated();
  verdict.inspected = request.inspects && emulator_installed();
  for (const auto& [purpose, open] : caches_) {
    if (open) open->forget_includers();
  }

  std::erase_if(estimated_problems_, [&](const auto& entry) {
    return std::ranges::none_of(lesson.steps,
                                [&](const Step& step) { return &step == entry.first; });
  });
  ProgramCheck program(request, options_, verdict, speed_);
  std::size_t index = 0;
  for (const Step& step : lesson.steps) {
    for (const Approach& approach : step.approaches) {
      const bool is_tuned = &approach != &step.approaches.front();
      if (is_tuned != request.tuned || !approach.speaks(backend_)) continue;
      if (request.wants_step && !request.wants_step(index++)) continue;
      verdict.steps.push_back(step.program
                                  ? program.check(step)
                                  : StepCheck(*this, request, step, approach, verdict).run());
      if (request.stop_at_first_failure && verdict.status() != Status::pass) return verdict;
    }
  }
  return verdict;
}

std::uint64_t fresh_seed() { return std::random_device()() % 1'000'000; }

}  // namespace lockstep
