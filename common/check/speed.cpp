#include "check/speed.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "course/launch_file.hpp"
#include "model/card.hpp"
#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMostEstimatedElements = std::size_t{1} << 20;
constexpr int kSolutionSecondsFormat = 1;

std::string text_if_any(const fs::path& file) {
  return fs::is_regular_file(file) ? read_bytes(file, kMaxTextBytes) : "";
}

std::uint64_t hash_of(const SpeedJudge::Subject& subject, const fs::path& folder,
                      const EstimateRequest& request) {
  std::string all = fmt::format("{} {} {}\n", subject.lesson->folder, subject.step->title,
                                words(subject.backend).id);
  for (const fs::path& name : subject.files) all += text_if_any(folder / name);
  for (const fs::path& file : sorted_entries(folder)) {
    const bool may_be_included = !backend_of_file(file.filename().string()) &&
                                 file.extension() != ".md" && file.filename() != "plan.hpp";
    std::error_code gone;
    if (may_be_included && fs::file_size(file, gone) <= kMaxTextBytes) all += text_if_any(file);
  }
  for (const std::string& name : request.cards) all += text_if_any(model::load_card(name).file);
  // Another build of the model or of the course may estimate otherwise.
  for (const fs::path& part : {installation_root() / "lib" / "liblockstep_model.so",
                               installation_root() / "lib" / "liblockstep_emulator.so",
                               share_folder() / "course" / "course.so",
                               subject.lesson->text_file.parent_path() / "lesson.cpp"}) {
    std::error_code absent;
    all += std::to_string(fs::last_write_time(part, absent).time_since_epoch().count());
  }
  return stable_hash(all);
}

double handed_out_seconds(const SpeedJudge::Subject& subject) {
  const nlohmann::json stored = nlohmann::json::parse(
      text_if_any(subject.lesson->text_file.parent_path() / kSolutionSecondsFile), nullptr, false);
  if (!stored.is_object() || stored.value("format", 0) != kSolutionSecondsFormat) return 0;
  return stored.value(words(subject.backend).id, nlohmann::json::object())
      .value(subject.step->title, 0.0);
}

}  // namespace

Case estimate_case_of(const Lesson& lesson, const Step& step) {
  if (step.estimate_case) return *step.estimate_case;
  if (!step.benchmark || !lesson.virtual_gpu)
    return step.large.empty() ? step.cases.front() : step.large.back();
  Case size = step.benchmark->size;
  const bool is_square = size.x == size.y;
  while (size.x * size.y > kMostEstimatedElements) {
    size.x /= 2;
    if (is_square) size.y /= 2;
  }
  return size;
}

std::string solution_seconds_json(const std::vector<Verdict>& verdicts) {
  nlohmann::json stored{{"format", kSolutionSecondsFormat}};
  for (const Verdict& verdict : verdicts) {
    for (const StepVerdict& step : verdict.steps) {
      if (step.speed)
        stored[words(verdict.backend).id][step.title] = step.speed->estimate.seconds();
    }
  }
  return stored.dump(2) + '\n';
}

const Estimates& SpeedJudge::estimates_for(const Subject& subject, const fs::path& folder,
                                           const EstimateRequest& request,
                                           const Estimator& estimator) {
  const std::pair key(folder, hash_of(subject, folder, request));
  if (!known_.contains(key)) known_.emplace(key, estimator(folder, request));
  return known_.at(key);
}

std::vector<double> SpeedJudge::solution_seconds(const Subject& subject,
                                                 const EstimateRequest& request,
                                                 const Estimator& estimator) {
  const fs::path& solutions = subject.lesson->solutions;
  std::vector<double> seconds(request.cards.size());
  if (!fs::exists(solutions)) {
    seconds[0] = handed_out_seconds(subject);
    return seconds;
  }
  const std::uint64_t hash = hash_of(subject, solutions, request);
  const bool is_the_same = hash == hash_of(subject, subject.folder, request);
  const fs::path cache = user_cache_folder();
  const fs::path file = cache / "lockstep" / "estimates" / fmt::format("{:016x}", hash);
  const nlohmann::json stored =
      nlohmann::json::parse(cache.empty() ? "" : text_if_any(file), nullptr, false);
  if (stored.is_array() && stored.size() == seconds.size()) return stored;

  const Estimates& estimates =
      estimates_for(subject, is_the_same ? subject.folder : solutions, request, estimator);
  std::ranges::transform(estimates.by_card, seconds.begin(), &Estimate::seconds);
  try {
    if (cache.empty()) return seconds;
    make_folder(file.parent_path());
    write_atomically(file, nlohmann::json(seconds).dump());
  } catch (const std::runtime_error&) {
    return seconds;  // With no cache, it is only worked out again.
  }
  return seconds;
}

SpeedJudge::Outcome SpeedJudge::estimate(const Subject& subject, const Estimator& estimator) {
  EstimateRequest request{.cards = {kVerdictCard}, .quick = true, .advises = true};
  if (!subject.card.empty() && subject.card != kVerdictCard) request.cards.push_back(subject.card);
  try {
    const Estimates& own = estimates_for(subject, subject.folder, request, estimator);
    if (own.by_card.empty() || own.by_card.front().launches.empty()) return {};
    const std::vector<double> solution = solution_seconds(subject, request, estimator);
    const std::string size =
        subject.step->describe(estimate_case_of(*subject.lesson, *subject.step));
    return {StepSpeed{own.by_card.back(), size, solution.back()},
            StepSpeed{own.by_card.front(), size, solution.front()}};
  } catch (const KernelError& error) {
    return {.trouble = error.findings().front().title};
  } catch (const MachineError& error) {
    return {.trouble = error.what()};
  }
}

bool SpeedJudge::Outcome::is_too_slow() const {
  return judged && judged->solution_seconds > 0 &&
         judged->estimate.seconds() > kSlowestAllowed * judged->solution_seconds;
}

void SpeedJudge::judge(const Outcome& outcome, const Lesson& lesson, StepVerdict& verdict) {
  if (!outcome.trouble.empty())
    verdict.remarks.push_back("its speed could not be estimated: " + outcome.trouble);
  verdict.speed = outcome.shown;
  if (!outcome.judged || !outcome.is_too_slow() || !lesson.virtual_gpu) return;
  const StepSpeed& speed = *outcome.judged;
  const LaunchEstimate whole = speed.estimate.whole();
  verdict.miss_goal(
      fmt::format("to be at most {:g} times slower than the solution", kSlowestAllowed),
      fmt::format("The estimate is {}.", speed.in_words()));
  verdict.is_too_slow = true;
  verdict.failed_case = speed.size;
  Finding finding{.kind = FindingKind::slow,
                  .title = "too slow",
                  .detail = whole.reason,
                  .cure = whole.change.advice};
  if (!whole.lines.empty()) {
    finding.place = whole.lines[0].place;
    finding.label = fmt::format("{:.0f}% of the time", 100 * whole.lines[0].share);
  }
  verdict.findings = {finding};
}

}  // namespace lockstep
