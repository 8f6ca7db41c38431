#include "grading/marking.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "grading/records.hpp"
#include "grading/sandbox/policy.hpp"
#include "report/json_document.hpp"
#include "report/verdict_text.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxFindings = 8;
constexpr std::size_t kMaxSentenceBytes = 1500;
constexpr std::size_t kMaxFeedbackBytes = 8000;

void shorten(std::string& text, std::size_t bytes) {
  if (text.size() > bytes) text = text.substr(0, bytes) + " [cut short]";
}

/// Feedback quotes the line at each place, and `#line 5 "FILE"` can make that any line of any file.
void keep_inside(Place& place) {
  if (place.file.empty()) return;
  std::error_code error;
  const fs::path real = fs::canonical(place.file, error);
  if (error || !is_within(real, fs::current_path())) {
    place = {fmt::format("(outside the exercise: {})",
                         fs::path(place.file).filename().string().substr(0, 100))};
  }
}

void keep_inside(Estimate& estimate) {
  for (LaunchEstimate& launch : estimate.launches) {
    for (LineShare& line : launch.lines) keep_inside(line.place);
    keep_inside(launch.change.place);
  }
}

void make_safe(StepVerdict& step) {
  if (step.speed) keep_inside(step.speed->estimate);
  shorten(step.reason, kMaxSentenceBytes);
  step.remarks.clear();  // They hold times, and a regrade should give the same bytes.
  if (step.findings.size() > kMaxFindings) step.findings.resize(kMaxFindings);
  for (Finding& finding : step.findings) {
    if (finding.related.size() > kMaxFindings) finding.related.resize(kMaxFindings);
    keep_inside(finding.place);
    for (Related& related : finding.related) keep_inside(related.place);
    for (std::string* text : {&finding.title, &finding.label, &finding.detail, &finding.cure})
      shorten(*text, kMaxSentenceBytes);
    if (finding.code == FindingCode::missing_header) {
      finding.cure = "Only the exercise files are graded, so they can include no other of yours.";
      if (&finding == &step.findings.front()) step.reason = finding.message();
    }
  }
}

std::string mistake_in(const StepVerdict& step) {
  if (step.missed_goal) return step.title + ": right, but short of the goal";
  if (step.findings.empty()) return step.title;
  return fmt::format("{}: {}", step.title, name_of(step.findings.front().kind));
}

/// A clock or a signal stopped it, since the inspector and the compilers name a line.
bool could_be_the_machine(const StepVerdict& step) {
  if (step.status == Status::error) return true;
  if (step.status == Status::pass) return false;
  if (step.findings.empty() || step.findings.front().place.line != 0) return false;
  const FindingKind kind = step.findings.front().kind;
  return kind == FindingKind::hang || kind == FindingKind::crash ||
         kind == FindingKind::compile_error;
}

}  // namespace

Mark mark_of(Verdict verdict) {
  for (StepVerdict& step : verdict.steps) make_safe(step);
  Mark mark{.backend = verdict.backend,
            .status = verdict.status(),
            .reason = clean_text(verdict.reason()),
            .json = std::make_shared<Json>(verdict_json(verdict))};
  mark.passed_steps = passed_steps_in(*mark.json);
  if (mark.status == Status::pass || verdict.steps.empty()) return mark;

  mark.feedback = render_verdict(verdict, Detail::brief, Style{});
  mark.feedback.erase(0, mark.feedback.find('\n') + 1);  // Every report has its own heading.
  shorten(mark.feedback, kMaxFeedbackBytes);
  mark.feedback = clean_text(mark.feedback);
  if (mark.judged()) mark.mistake = mistake_in(verdict.worst());
  mark.doubtful = std::ranges::any_of(verdict.steps, could_be_the_machine);
  return mark;
}

Mark mark_without_verdict(const Lesson& lesson, Backend backend, Status status,
                          const std::string& reason) {
  const std::string text = clean_text(reason);
  Json result = verdict_json({.lesson = &lesson, .backend = backend});
  result["status"] = name_of(status);
  result["reason"] = text;
  return {.backend = backend,
          .status = status,
          .reason = text,
          .feedback = Style{}.wrap(text, "  "),
          .json = std::make_shared<Json>(std::move(result)),
          .doubtful = status == Status::error};
}

void explain_shortfall(Mark& mark, const std::string& shortfall, const std::string& mistake) {
  if (shortfall.empty() || !mark.judged() || mark.status == Status::pass) return;
  const std::string text = clean_text(shortfall);
  mark.reason = fmt::format("{} {}", text, mark.reason);
  mark.feedback.insert(0, Style{}.wrap(text, "  "));
  mark.mistake = mistake;
  Json result = *mark.json;
  result["reason"] = mark.reason;
  mark.json = std::make_shared<Json>(std::move(result));
}

std::string clean_text(const std::string& text) {
  const std::string valid = valid_utf8(printable(text));
  // XML forbids these two as well.
  return replace_all(replace_all(valid, "\xEF\xBF\xBE", "?"), "\xEF\xBF\xBF", "?");
}

}  // namespace lockstep::grading
