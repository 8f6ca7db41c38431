#include "report/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/findings_text.hpp"
#include "report/layout.hpp"
#include "report/markdown.hpp"
#include "report/profile.hpp"
#include "support/text.hpp"
#include "workspace/languages.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxFindingsShown = 3;

std::string badge(Status status, const Style& style) {
  Tone tone = Tone::bad;
  if (status == Status::pass) tone = Tone::good;
  if (status == Status::skip) tone = Tone::warning;
  return style.paint(tone, name_of(status));
}

std::string render_failure(const StepVerdict& step, const Style& style, const std::string& indent) {
  std::string text;
  if (step.findings.empty() || step.missed_goal) text += style.wrap(printable(step.reason), indent);
  std::size_t faults = 0;
  for (const Finding& finding : in_reading_order(step.findings)) {
    if (is_warning(finding.kind) || ++faults <= kMaxFindingsShown)
      text += render_finding(finding, style, indent);
  }
  if (faults > kMaxFindingsShown) {
    text += fmt::format("{}... and {} more, which may go when these are mended.\n", indent,
                        faults - kMaxFindingsShown);
  }
  return text;
}

bool has_warning(const StepVerdict& step) {
  return std::ranges::any_of(step.findings, is_warning, &Finding::kind);
}

/// Steps share kernels, so a finding that is in `given` is not given again.
std::string render_new(const Finding& finding, std::set<std::string>& given, const Style& style,
                       const std::string& indent) {
  const std::string key =
      fmt::format("{}:{} {}", finding.place.file, finding.place.line, finding.title);
  return given.insert(key).second ? render_finding(finding, style, indent) : "";
}

std::string headline_of(const StepVerdict& step) {
  if (step.findings.empty() || step.missed_goal)
    return step.reason.substr(0, step.reason.find(". "));
  const Finding& first = step.findings.front();
  const std::string file = fs::path(first.place.file).filename();
  if (file.empty()) return first.title;
  return first.place.line == 0 ? fmt::format("{} ({})", first.title, file)
                               : fmt::format("{} ({}:{})", first.title, file, first.place.line);
}

std::string render_speed(const StepSpeed& speed, Detail detail, const Style& style,
                         const std::string& indent) {
  const LaunchEstimate whole = speed.estimate.whole();
  std::string text = fmt::format("estimate for {}: {}", speed.size, speed.in_words());
  if (speed.best_seconds > 0 && about(speed.best_seconds) != about(whole.seconds)) {
    text += fmt::format(
        "; {} {}",
        whole.seconds < speed.best_seconds ? "your best so far, down from" : "your best is",
        about(speed.best_seconds));
  }
  text = style.wrap(printable(text), indent);
  const bool lags = speed.solution_seconds > 0 && whole.seconds > 1.5 * speed.solution_seconds;
  if (!lags && detail != Detail::advice) return text;
  return text + style.wrap(printable(trim(whole.reason + ' ' + change_in_words(whole))), indent);
}

std::string render_advice(const StepVerdict& step, std::set<std::string>& given, const Style& style,
                          const std::string& indent) {
  std::string text = render_costs(step.inspection, style, indent);
  for (const Finding& advice : step.inspection.findings) {
    if (!step.missed_goal && !is_warning(advice.kind))
      text += render_new(advice, given, style, indent);
  }
  return text;
}

}  // namespace

std::string device_label(const DeviceInfo& device) {
  return device.kind == DeviceKind::cpu && !device.name.empty() ? device.name + ", on the CPU"
                                                                : device.name;
}

std::string render_verdict(const Verdict& verdict, Detail detail, const Style& style) {
  const std::string indent = "        ";
  std::string text =
      fmt::format("{}  {}  {:<6}  {}{}\n", badge(verdict.status(), style),
                  style.paint(Tone::strong, verdict.lesson->folder), words(verdict.backend).title,
                  style.paint(Tone::faint, printable(device_label(verdict.device))),
                  verdict.inspected || verdict.device.name.empty() ? "" : " (not inspected)");
  if (detail == Detail::brief && verdict.status() == Status::pass &&
      std::ranges::none_of(verdict.steps, has_warning))
    return text;
  if (!verdict.device.notice.empty())
    text += style.wrap(style.paint(Tone::warning, printable(verdict.device.notice)), indent);

  // One failure at a time is enough to work on; later steps often fail for the same reason.
  bool explained = false;
  std::set<std::string> advised;
  for (const StepVerdict& step : verdict.steps) {
    const bool passed = step.status == Status::pass;
    text += fmt::format("  {}  {}{}\n", badge(step.status, style), step.title,
                        step.failed_case.empty() ? "" : ", with " + step.failed_case);
    if (!passed && explained) {
      text += style.wrap(style.paint(Tone::faint, printable(headline_of(step))), indent);
      continue;
    }
    if (!passed) text += render_failure(step, style, indent);
    explained |= !passed;
    for (const Finding& finding : step.findings) {
      if (passed && is_warning(finding.kind)) text += render_new(finding, advised, style, indent);
    }
    if (passed && detail == Detail::brief) continue;
    text += render_output(step.output, style, indent, step.is_program ? "program" : "kernel");
    for (const std::string& remark : step.remarks) text += style.wrap(printable(remark), indent);
    if (const std::optional<StepSpeed>& speed = step.speed; speed && passed)
      text += render_speed(*speed, detail, style, indent);
    for (const std::string& line : step.timeline) text += indent + line + '\n';
    if (detail == Detail::advice) text += render_advice(step, advised, style, indent);
  }
  return text;
}

std::string render_tally(const std::vector<Verdict>& verdicts) {
  std::map<Status, int> counts;
  for (const Verdict& verdict : verdicts) ++counts[verdict.status()];
  std::string text = fmt::format("{} passed, {} failed", counts[Status::pass],
                                 counts[Status::fail] + counts[Status::timeout]);
  if (counts[Status::skip] > 0) text += fmt::format(", {} skipped", counts[Status::skip]);
  if (counts[Status::error] > 0) {
    text += fmt::format(", {} not judged through a fault of this machine", counts[Status::error]);
  }
  return text;
}

std::string render_progress_bar(const Catalogue& catalogue, const Progress& progress,
                                const Style& style) {
  constexpr std::size_t kCells = 30;
  std::size_t done = 0;
  std::size_t all = 0;
  for (const Lesson& lesson : catalogue.lessons()) {
    const bool is_done = progress.is_done(lesson);
    done += is_done ? 1 : 0;
    all += is_done || !is_optional(lesson, catalogue, progress.followed()) ? 1 : 0;
  }
  const std::size_t filled = kCells * done / all;
  return fmt::format("[{}{}] {} of {}", style.paint(Tone::good, std::string(filled, '#')),
                     style.paint(Tone::faint, std::string(kCells - filled, '-')), done,
                     counted(all, "lesson"));
}

std::string render_lessons(const Catalogue& catalogue, const Progress& progress,
                           const Lesson* current, const Style& style) {
  std::vector<std::vector<std::string>> rows;
  for (const Lesson& lesson : catalogue.lessons()) {
    std::vector<std::string> passed;
    for (const Backend backend : kBackends) {
      if (progress.has_passed(lesson.folder, backend)) passed.emplace_back(words(backend).title);
    }
    rows.push_back({&lesson == current ? ">" : " ", style.paint(Tone::strong, lesson.folder),
                    lesson.title, fmt::format("{} min", lesson.minutes),
                    style.paint(Tone::good, join(passed, " "))});
  }
  return fitted_columns(style, rows, "lllrl");
}

std::size_t failing_step(const Verdict& verdict) {
  const auto failing = std::ranges::find_if(
      verdict.steps, [](const StepVerdict& step) { return step.status != Status::pass; });
  if (failing == verdict.steps.end()) return 0;
  // A language may lack some of the lesson's steps. With no device, none of them was tried.
  const std::deque<Step>& steps = verdict.lesson->steps;
  const auto step = std::ranges::find(steps, failing->title, &Step::title);
  return step == steps.end() ? 1 : static_cast<std::size_t>(step - steps.begin()) + 1;
}

std::string render_hints(const Lesson& lesson, std::size_t step, std::size_t count,
                         const std::vector<Backend>& backends, const Style& style) {
  const std::vector<const Hint*> hints = hints_for(lesson, step);
  if (hints.empty()) return "This step has no hints.\n";
  const std::string subject =
      hints.size() == lesson.hints.size() ? "" : fmt::format(" for step {}", step);
  std::string markdown;
  for (std::size_t i = 0; i < std::min(count, hints.size()); ++i) {
    const Hint& hint = *hints[i];
    markdown += fmt::format("**Hint {} of {}{}.** {}\n\n", i + 1, hints.size(), subject, hint.text);
    for (const Backend backend : backends) {
      if (!hint.spellings.contains(backend)) continue;
      markdown += fmt::format("{}: {}\n\n", words(backend).title, hint.spellings.at(backend));
    }
  }
  return render_markdown(markdown, style);
}

}  // namespace lockstep
