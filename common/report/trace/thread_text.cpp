#include <fmt/format.h>

#include <algorithm>

#include "report/findings_text.hpp"
#include "report/trace/trace_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

using trace::Deed;
using trace::Event;

constexpr std::size_t kMaxLinesRun = 2000;

std::string access_in_words(const trace::Trace& trace, const Event& event) {
  const trace::Action& action = trace.actions[event.action];
  const std::string cell = trace.arrays[action.array].cell_name(event.cell);
  const std::string value = trace::number_text(event.value, action.number);
  if (action.deed == Deed::assign) return fmt::format("{} = {}", cell, value);
  std::string_view verb = action.deed == Deed::read ? "reads" : "writes";
  if (action.deed == Deed::atomic) verb = "atomically changes";
  if ((event.flags & Event::kOutOfBounds) != 0)
    return fmt::format("{} {}, which is out of bounds", verb, cell);
  if ((event.flags & Event::kUnset) != 0) return fmt::format("{} {}, which is unset", verb, cell);
  if (action.deed != Deed::atomic) return fmt::format("{} {} = {}", verb, cell, value);
  return fmt::format("{} {} from {} to {}", verb, cell,
                     trace::number_text(event.other, action.number), value);
}

std::string event_in_words(const trace::Trace& trace, const Event& event) {
  const trace::Action& action = trace.actions[event.action];
  const std::string value = trace::number_text(event.value, action.number);
  const bool holds = (event.flags & Event::kHolds) != 0;
  switch (action.deed) {
    case Deed::branch:
      if (action.relation.empty()) return fmt::format("the condition is {}", holds);
      return fmt::format("{} {} {} is {}", value, action.relation,
                         trace::number_text(event.other, action.number), holds);
    case Deed::choose: return "switches on " + value;
    case Deed::warp: return fmt::format("joins in with its {}", words(trace.backend).warp);
    case Deed::barrier: {
      const std::size_t phase = trace.steps[event.step].phase;
      if (phase >= trace.barriers.size()) return "waits here";
      const std::uint32_t round = trace.barriers[phase].round;
      return fmt::format("passes barrier {}{}", phase + 1,
                         round == 0 ? "" : fmt::format(" (round {})", round));
    }
    default: return access_in_words(trace, event);
  }
}

/// Quotes lines, and names a file when it is not that of the line before.
class LineQuoter {
 public:
  explicit LineQuoter(const Style& style) : style_(style) {}

  std::string quote(const Place& place) {
    const auto [known, is_new] = files_.try_emplace(place.file);
    if (is_new) known->second = source_lines(place.file);
    std::string text;
    if (std::exchange(last_file_, place.file) != place.file && files_.size() > 1)
      text = style_.paint(Tone::faint, printable(fs::path(place.file).filename().string())) + '\n';
    std::string line;
    if (place.line >= 1 && place.line <= known->second.size())
      line = printable(replace_all(trim(known->second[place.line - 1]), "\t", " "));
    const std::size_t room = std::max<std::size_t>(style_.width, 30) - 10;
    if (line.size() > room + 3) line = valid_utf8(line.substr(0, room)) + "...";
    return text + style_.paint(Tone::faint, fmt::format("{:>4} | {}", place.line, line)) + '\n';
  }

 private:
  const Style& style_;
  std::map<std::string, std::vector<std::string>> files_;
  std::string last_file_;
};

/// Sets deeds side by side, and breaks a line only between two of them.
std::string side_by_side(const std::vector<std::string>& deeds, const Style& style) {
  const std::string indent(9, ' ');
  std::string text;
  std::string line = indent;
  for (const std::string& deed : deeds) {
    const bool is_first = line.size() == indent.size();
    if (!is_first && visible_width(line) + visible_width(deed) + 3 > style.width) {
      text += std::exchange(line, indent) + ";\n";
    } else if (!is_first) {
      line += "; ";
    }
    line += deed;
  }
  return text + line + '\n';
}

}  // namespace

std::string trace_limit_notice() {
  return fmt::format(
      "A trace holds {} events, and this one stops there: what the threads did later is missing. "
      "Trace a smaller launch, or one thread alone with --thread.",
      with_commas(trace::kMaxEvents));
}

std::string launch_in_words(const trace::Trace& trace) {
  const Vocabulary& say = words(trace.backend);
  const auto some = [](const Extent& extent, std::string_view noun) {
    return fmt::format("{} {}{}", to_string(extent), noun, extent.count() == 1 ? "" : "s");
  };
  std::string text = fmt::format("{} of {}", some(trace.shape.groups, say.group),
                                 some(trace.shape.group_size, say.thread));
  for (const auto& [name, value] : trace.arguments) text += fmt::format(", {} = {}", name, value);
  if (trace.launches == 1) return text;
  return fmt::format("launch {} of {}: {}", trace.launch, trace.launches, text);
}

std::string render_trace_heading(const trace::Trace& trace, const std::string& title,
                                 const Style& style) {
  return style.wrap(style.paint(Tone::strong, printable(title)), "") +
         style.wrap(style.paint(Tone::faint, printable(capitalised(launch_in_words(trace)))), "");
}

std::string render_thread(const trace::Trace& trace, const Style& style) {
  const Vocabulary& say = words(trace.backend);
  std::string text =
      style.paint(
          Tone::strong,
          fmt::format("What {} {} of {} {} did", say.thread,
                      trace::coordinates_text(trace.thread, trace.shape.group_size), say.group,
                      trace::coordinates_text(trace.group, trace.shape.groups))) +
      '\n';
  std::vector<std::vector<std::uint32_t>> lines_run;
  for (std::uint32_t index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    if (event.thread != trace.thread) continue;
    const auto continues = [&](const Event& last) {
      return last.step == event.step &&
             trace.actions[last.action].place.line == trace.actions[event.action].place.line;
    };
    if (lines_run.empty() || !continues(trace.events[lines_run.back().back()]))
      lines_run.emplace_back();
    lines_run.back().push_back(index);
  }
  if (lines_run.empty()) return text + "  Nothing that a trace shows.\n";

  LineQuoter quoter(style);
  for (std::size_t i = 0; i < std::min(lines_run.size(), kMaxLinesRun); ++i) {
    std::vector<std::string> deeds;
    for (const std::uint32_t index : lines_run[i]) {
      const std::string deed = printable(event_in_words(trace, trace.events[index]));
      const bool is_suspect = std::ranges::count(trace.suspects, index) > 0;
      deeds.push_back(is_suspect ? style.paint(Tone::bad, deed + " (the error)") : deed);
    }
    text += quoter.quote(trace.actions[trace.events[lines_run[i][0]].action].place);
    text += side_by_side(deeds, style);
  }
  if (lines_run.size() > kMaxLinesRun)
    text += fmt::format("... and {}, which --json lists.\n",
                        counted(lines_run.size() - kMaxLinesRun, "more line"));
  return text;
}

}  // namespace lockstep
