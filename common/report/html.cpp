#include "report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/findings_text.hpp"
#include "report/kernel_run_text.hpp"
#include "report/lane_picture.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view kStyleSheet = R"(
:root { color-scheme: light dark; --line: #8884; --bad: #d33; --slow: #c77700; --good: #2a8f4e; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; overflow-wrap: anywhere; } h2 { font-size: 1.1rem; }
code, .line { font: 13px/1.6 ui-monospace, monospace; }
.line { display: flex; white-space: pre-wrap; tab-size: 4; }
.line > b { flex: 0 0 3rem; text-align: right; margin-right: 1rem; opacity: .5; font-weight: 400; }
.line.error { background: #d332; } .line.advice, .line.warning { background: #e902; }
.note { margin: .3rem 0 .3rem 4rem; padding: .2rem .8rem; border-left: 3px solid var(--good); font-size: 14px; }
.note.error { border-color: var(--bad); } .note.advice, .note.warning { border-color: var(--slow); }
.note p { margin: .2rem 0; } summary { cursor: pointer; } .faint { opacity: .65; }
svg { width: 100%; max-width: 46rem; display: block; font: 10px system-ui, sans-serif; }
svg text { fill: currentColor; } section { border-top: 1px solid var(--line); }
)";

std::string_view class_of(const Finding& finding) { return name_of(severity_of(finding.kind)); }

std::string cost_note(const SiteCost& site, bool is_advised) {
  const std::string what = site.operation == Operation::branch
                               ? "branch"
                               : fmt::format("{} {} of <code>{}</code>", name_of(site.space),
                                             name_of(site.operation), html_text(site.variable));
  return fmt::format(
      "<details class=\"note{}\"{}><summary>{}: {} <span class=\"faint\">over {}</span></summary>"
      "{}</details>\n",
      is_advised ? " advice" : "", is_advised ? " open" : "", what, cost_in_words(site),
      counted(site.requests, "request"), lane_picture_svg(site));
}

std::string annotated_file(const KernelRun& run, const std::string& file) {
  std::map<std::uint32_t, std::string> notes;
  std::map<std::uint32_t, std::string_view> classes;
  std::set<std::pair<std::uint32_t, std::uint32_t>> advised;
  for (const Finding& finding : run.inspection.findings) {
    for (const Related& related : finding.related) {
      if (related.place.file != file || related.note.empty()) continue;
      notes[related.place.line] += fmt::format("<div class=\"note {}\">{}</div>\n",
                                               class_of(finding), html_prose(related.note));
    }
    if (finding.place.file != file) continue;
    notes[finding.place.line] += finding_note(finding);
    classes.emplace(finding.place.line, class_of(finding));
    if (severity_of(finding.kind) == Severity::advice)
      advised.emplace(finding.place.line, finding.place.column);
  }
  for (const SiteCost& site : run.inspection.costs) {
    const bool never_splits = site.operation == Operation::branch && site.cost == site.ideal;
    if (site.place.file != file || site.requests == 0 || never_splits) continue;
    const bool is_advised = advised.contains({site.place.line, site.place.column});
    notes[site.place.line] += cost_note(site, is_advised && site.cost > site.ideal);
  }

  std::string html = fmt::format("<section><h2>{}</h2>\n{}", html_text(file), notes[0]);
  std::uint32_t number = 0;
  for (const std::string& line : source_lines(file)) {
    ++number;
    html += fmt::format("<div class=\"line {}\"{}><b>{}</b><span>{}</span></div>\n{}",
                        classes[number], file == run.file ? fmt::format(" id=\"L{}\"", number) : "",
                        number, html_text(line), notes[number]);
  }
  return html + "</section>\n";
}

}  // namespace

std::string finding_note(const Finding& finding) {
  return fmt::format("<div class=\"note {}\"><p><b>{}</b>{}</p><p>{}</p><p>{}</p></div>\n",
                     class_of(finding), html_prose(finding.title),
                     finding.label.empty() ? "" : ": " + html_prose(finding.label),
                     html_prose(finding.detail), html_prose(finding.cure));
}

std::string html_page(const std::string& title, const std::string& body, std::string_view style) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{0}</title>\n"
      "<style>{1}{2}</style>\n<h1>{0}</h1>\n{3}</html>\n",
      html_text(title), kStyleSheet, style, body);
}

std::string annotated_source_html(const KernelRun& run) {
  std::vector<std::string> files{run.file};
  const auto mention = [&](const Place& place) {
    if (std::find(files.begin(), files.end(), place.file) == files.end())
      files.push_back(place.file);
  };
  std::string summary;
  for (const Finding& finding : run.inspection.findings) {
    mention(finding.place);
    summary += fmt::format("<li>{}: <a href=\"#L{}\">{}</a></li>\n", class_of(finding),
                           finding.place.file == run.file ? finding.place.line : 1,
                           html_prose(finding.title));
  }
  for (const SiteCost& site : run.inspection.costs) mention(site.place);

  const Vocabulary& say = words(run.device.backend);
  const std::string work =
      run.program ? launches_in_words(*run.program)
                  : fmt::format("{} {}s of {} {}s", to_string(run.shape.groups), say.group,
                                to_string(run.shape.group_size), say.thread);
  std::string html = fmt::format(
      "<p>{}, {}. {}</p>\n<ul>{}</ul>\n"
      "<p class=\"faint\">Counts follow the source as written, on a model in which a request is {} "
      "lanes, a sector is {} bytes and shared memory has {} banks. Open a count to see its worst "
      "request.</p>\n",
      work, counted(run.inspection.accesses, "access"),
      has_error(run.inspection.findings) ? "" : "No errors.", summary, kModelLanes, kSectorBytes,
      kBanks);
  // A lesson's step is named in place of a file.
  if (files.size() > 1 && source_lines(run.file).empty()) files.erase(files.begin());
  for (const std::string& file : files) html += annotated_file(run, file);
  return html_page(run.file, html);
}

}  // namespace lockstep
