#include "check/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep {
namespace {

/// A slip in the text can cause any fault of a run, and other warnings only a wrong result.
bool may_follow_from(FindingKind fault, bool is_slip) {
  return fault == FindingKind::wrong_result ||
         (is_slip && fault >= FindingKind::out_of_bounds && fault <= FindingKind::hang);
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 5> kNames{"pass", "skip", "error", "fail", "timeout"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string StepSpeed::in_words() const {
  constexpr double kAlike = 1.1;
  const LaunchEstimate whole = estimate.whole();
  std::string text = fmt::format("{} on {}", about(whole.seconds), estimate.card_in_words());
  if (solution_seconds > 0) {
    const double ratio = whole.seconds / solution_seconds;
    const double times = std::max(ratio, 1 / ratio);
    const std::string amount =
        times < 10 ? fmt::format("{:.1f}", times) : with_commas(static_cast<std::uint64_t>(times));
    text += times < kAlike ? ", as fast as the solution"
                           : fmt::format(", {} times {} than the solution", amount,
                                         ratio > 1 ? "slower" : "faster");
  }
  if (whole.lines.empty()) return text;
  const Place& place = whole.lines[0].place;
  const bool has_one_file = std::ranges::all_of(
      whole.lines, [&](const LineShare& line) { return line.place.file == place.file; });
  return fmt::format("{}; line {}{} takes {:.0f}%", text, place.line,
                     has_one_file ? "" : " of " + fs::path(place.file).filename().string(),
                     100 * whole.lines[0].share);
}

void StepVerdict::fail(std::vector<Finding> errors) {
  findings = std::move(errors);
  const FindingKind cause = findings.front().kind;
  status = cause == FindingKind::hang ? Status::timeout : Status::fail;
  reason = findings.front().message();
  if (cause == FindingKind::compile_error || cause == FindingKind::unsupported) failed_case.clear();
}

void StepVerdict::add_warnings(const std::vector<Finding>& warnings) {
  if (warnings.empty() || status == Status::skip || status == Status::error) return;
  const Finding& first = warnings.front();
  const bool is_slip = first.kind == FindingKind::compile_warning;
  if (!findings.empty() && !missed_goal && may_follow_from(findings.front().kind, is_slip)) {
    Finding& fault = findings.front();
    // After a slip in the text, advice on the symptom would only lead away from it.
    fault.cure = trim(fmt::format("The likely cause is on {}: {}. {}",
                                  line_in_words(first.place, fault.place), first.title,
                                  is_slip ? "" : fault.cure));
    reason = fault.message();
  }
  findings.insert(findings.end(), warnings.begin(), warnings.end());
}

void StepVerdict::miss_goal(std::string_view description, std::string_view cure) {
  status = Status::fail;
  missed_goal = true;
  reason = trim(fmt::format("The answer is right, but the goal is {}. {}", description, cure));
}

void StepVerdict::give_up(Status why, std::string explanation) {
  status = why;
  reason = capitalised(std::move(explanation));
  failed_case.clear();
}

const StepVerdict& Verdict::worst() const {
  return *std::max_element(steps.begin(), steps.end(),
                           [](const auto& a, const auto& b) { return a.status < b.status; });
}

Status Verdict::status() const { return steps.empty() ? Status::skip : worst().status; }

std::string Verdict::reason() const {
  if (steps.empty()) return "There is nothing to check.";
  const StepVerdict& step = worst();
  if (step.status == Status::pass || step.status == Status::skip) return step.reason;
  if (step.failed_case.empty()) return fmt::format("{}: {}", step.title, step.reason);
  return fmt::format("{}, with {}: {}", step.title, step.failed_case, step.reason);
}

}  // namespace lockstep
