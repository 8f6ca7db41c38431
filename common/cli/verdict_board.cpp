#include "cli/verdict_board.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::cli {

void VerdictBoard::show_only(const std::vector<Backend>& languages) {
  shown_ = languages;
  std::erase_if(shown_, [&](Backend backend) { return !has(backend); });
  if (!shown_.empty() && std::ranges::count(shown_, in_focus_) == 0) in_focus_ = shown_.front();
}

std::string VerdictBoard::render_others(const Style& style) const {
  std::string text;
  for (const Backend backend : shown_) {
    if (backend != in_focus_)
      text +=
          split(render_verdict(verdicts_.at(backend).first, Detail::brief, style), '\n')[0] + '\n';
  }
  return text;
}

std::string VerdictBoard::render(const Style& style) const {
  if (shown_.empty()) return {};
  const auto& [verdict, seed] = verdicts_.at(in_focus_);
  std::string text = render_others(style) + render_verdict(verdict, detail_, style);
  if (verdict.status() != Status::pass)
    text += style.paint(Tone::faint, fmt::format("        (--seed {})", seed)) + '\n';
  return text;
}

std::pair<std::size_t, std::size_t> VerdictBoard::rows_of_first_failure(
    const Screen& screen) const {
  const Style& style = screen.style();
  if (focused() == nullptr) return {0, 0};
  Verdict start = *focused();
  const auto failing = std::ranges::find_if(
      start.steps, [](const StepVerdict& step) { return step.status != Status::pass; });
  if (failing == start.steps.end()) return {0, 0};
  StepVerdict failure = *failing;
  failure.findings.resize(std::min<std::size_t>(failure.findings.size(), 1));
  const auto rows_so_far = [&] {
    return screen.rows_of(render_others(style) + render_verdict(start, detail_, style)).size();
  };
  start.steps.erase(failing, start.steps.end());
  const std::size_t first = rows_so_far();
  start.steps.push_back(failure);
  return {first, rows_so_far()};
}

Rows cut_to(const Rows& report, std::size_t room, std::size_t first, std::size_t last,
            const Style& style) {
  if (report.size() <= room) return report;
  const std::size_t kept = std::max<std::size_t>(room, 2) - 1;
  const std::size_t top = std::min(first, last - std::min(last, kept));
  Rows rows;
  for (std::size_t i = top; i < std::min(top + kept, report.size()); ++i) rows.push_back(report[i]);
  rows.push_back(fmt::format("... {} left out. Press {} to read it all.",
                             counted(report.size() - rows.size(), "line"),
                             style.paint(Tone::code, "space")));
  return rows;
}

}  // namespace lockstep::cli
