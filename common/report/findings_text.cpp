#include "report/findings_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/layout.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxQuotedWidth = 200;
constexpr std::size_t kMaxOutputLines = 12;
constexpr std::string_view kGutter = "     | ";

/// One source line, with `note` under the column.
std::string quote(const Place& place, const std::string& note, Tone tone, const Style& style,
                  const std::string& indent) {
  const std::vector<std::string> lines = source_lines(place.file);
  if (place.line == 0 || place.line > lines.size()) {
    return note.empty() ? "" : style.wrap(printable(note), indent);
  }
  const auto expanded = [](const std::string& text) { return replace_all(text, "\t", "    "); };
  std::string line = printable(lines[place.line - 1].substr(0, kMaxQuotedWidth));
  std::size_t before = place.column != 0 ? place.column - 1 : line.find_first_not_of(" \t");
  before = expanded(line.substr(0, before)).size();
  line = expanded(line);
  if (const std::size_t taken = indent.size() + kGutter.size(); style.screen_width > taken)
    before = keep_around(line, before, style.screen_width - taken);
  std::string text = fmt::format(
      "{}{} {}\n", indent, style.paint(Tone::faint, fmt::format("{:>4} |", place.line)), line);
  if (note.empty()) return text;

  const std::string gutter = indent + style.paint(Tone::faint, kGutter);
  const std::string margin = gutter + std::string(visible_width(line.substr(0, before)), ' ');
  const std::string caret = style.paint(tone, "^");
  if (visible_width(margin) + std::min<std::size_t>(visible_width(note), 40) + 2 > style.width) {
    return text + margin + caret + '\n' + style.wrap(printable(note), gutter);
  }
  return text + style.wrap(printable(note), margin + "  ", margin + caret + ' ');
}

std::string location_of(const Place& place) {
  return place.line == 0 ? place.file : fmt::format("{}:{}", place.file, place.line);
}

}  // namespace

std::vector<std::string> source_lines(const std::string& file) {
  try {
    return split(read_text(file), '\n');
  } catch (const InputError&) {
    return {};
  }
}

std::vector<Finding> in_reading_order(std::vector<Finding> findings) {
  std::ranges::stable_partition(
      findings, [](const Finding& each) { return each.kind == FindingKind::compile_warning; });
  return findings;
}

std::string render_finding(const Finding& finding, const Style& style, const std::string& indent) {
  const bool error = is_error(finding.kind);
  const Tone tone = error ? Tone::bad : Tone::warning;
  const std::string inner = indent + "  ";
  const std::string prefix = error ? "" : fmt::format("{}: ", name_of(severity_of(finding.kind)));
  const std::string title = style.paint(tone, printable(prefix + finding.title));
  const std::string location = printable(location_of(finding.place));

  std::string text = indent + title;
  const std::size_t used = visible_width(text) + visible_width(location);
  if (!location.empty()) text += (used + 3 <= style.width ? "   " : '\n' + inner) + location;
  text += '\n' + quote(finding.place, finding.label, tone, style, inner);
  for (const Related& related : finding.related) {
    if (related.note.empty()) continue;
    if (related.place.file != finding.place.file) {
      text += inner + printable(location_of(related.place)) + '\n';
    }
    text += quote(related.place, related.note, Tone::code, style, inner);
  }
  if (!finding.detail.empty()) text += style.wrap(printable(finding.detail), inner);
  const std::string margin = fitted_indent(style, finding.picture, inner + "  ");
  for (const std::string& line : finding.picture) {
    text += fmt::format("{}{}\n", margin, style.paint(Tone::code, printable(line)));
  }
  if (!finding.cure.empty()) text += style.wrap(printable(finding.cure), inner);
  return text;
}

std::string cost_in_words(const SiteCost& site) {
  const auto requests = static_cast<double>(site.requests);
  if (site.operation == Operation::branch) {
    return fmt::format("splits {:.0f}% of warps",
                       100 * static_cast<double>(site.cost - site.ideal) / requests);
  }
  const std::string_view unit = unit_of(site);
  return fmt::format("{:.1f} {}{} a request (ideal {:.1f})",
                     static_cast<double>(site.cost) / requests, unit,
                     unit.ends_with('s') ? "es" : "s", static_cast<double>(site.ideal) / requests);
}

std::string render_costs(const Inspection& inspection, const Style& style,
                         const std::string& indent) {
  std::vector<std::vector<std::string>> rows;
  for (const SiteCost& site : inspection.costs) {
    const bool is_branch = site.operation == Operation::branch;
    if (site.requests == 0 || (is_branch && site.cost == site.ideal)) continue;
    const std::string what = is_branch ? "branch"
                                       : fmt::format("{} {} of {}", name_of(site.space),
                                                     name_of(site.operation), site.variable);
    rows.push_back({printable(fmt::format("{}:{}", fs::path(site.place.file).filename().string(),
                                          site.place.line)),
                    what, with_commas(site.requests), cost_in_words(site)});
  }
  if (rows.empty()) return {};
  std::vector<std::string> heading{"line", "what", "requests", "cost"};
  for (std::string& cell : heading) cell = style.paint(Tone::faint, cell);
  rows.insert(rows.begin(), heading);
  return fitted_columns(style, rows, "llrl", indent) +
         style.wrap(
             style.paint(Tone::faint,
                         fmt::format("The model: a request is {} lanes, a sector is {} bytes, "
                                     "and shared memory has {} banks.",
                                     kModelLanes, kSectorBytes, kBanks)),
             indent);
}

std::string render_output(std::string_view output, const Style& style, const std::string& indent,
                          std::string_view printer) {
  if (trim(output).empty()) return {};
  const std::vector<std::string> lines = split(printable(trim(output)), '\n');
  std::string text =
      indent + style.paint(Tone::faint, fmt::format("the {} printed:", printer)) + '\n';
  for (std::size_t i = 0; i < std::min(lines.size(), kMaxOutputLines); ++i) {
    text += fmt::format("{}  {}\n", indent, lines[i].substr(0, kMaxQuotedWidth));
  }
  if (lines.size() > kMaxOutputLines) {
    text += fmt::format("{}  ... and {}\n", indent,
                        counted(lines.size() - kMaxOutputLines, "more line"));
  }
  return text;
}

}  // namespace lockstep
