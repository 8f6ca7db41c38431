#include <fmt/core.h>

#include <algorithm>

#include "report/page.hpp"
#include "support/files.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"
#include "timing/bench_output.hpp"
#include "timing/bench_tables.hpp"

namespace lockstep {
namespace {

std::string html_row(const std::vector<std::string>& cells, std::string_view tag,
                     std::string_view alignment) {
  std::string html;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool is_number = i < alignment.size() && alignment[i] == 'r';
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, is_number ? " class=\"number\"" : "",
                        html_text(cells[i]));
  }
  return html;
}

/// Nothing for a table that has only its heading.
std::string html_table(const Cells& table, std::string_view alignment = {}) {
  if (table.size() == 1) return {};
  std::string rows;
  for (const std::vector<std::string>& cells : table) {
    rows += fmt::format("<tr>{}</tr>\n",
                        html_row(cells, &cells == table.data() ? "th" : "td", alignment));
  }
  return fmt::format("<div class=\"scroll\"><table>{}</table></div>\n", rows);
}

std::string step_rows_html(StepRows step) {
  constexpr std::string_view kAlignment = "llrrrrrr";
  const Cells table = results_table(step);
  const Measurement* best = fastest(step, [](const Measurement&) { return true; });
  std::string html =
      fmt::format("<tr>{}<th>speed</th></tr>\n", html_row(table[0], "th", kAlignment));
  for (std::size_t i = 0; i < step.size(); ++i) {
    const Measurement& row = step[i];
    std::vector<std::string> cells = table[i + 1];
    cells.resize(table[0].size());
    if (row.software) cells[0] += " (software)";
    std::string why = row.standing ? row.standing->why : row.fault;
    if (row.emulated && row.verified()) why = fmt::format("Verified with {}.", row.shape);
    const bool is_flagged = !row.verified() || (row.standing && row.standing->above_ceiling);
    const double share = row.has_speed() ? 100 * best->seconds.min / row.seconds.min : 0;
    html += fmt::format(
        "<tbody class=\"{}{}{}\"><tr>{}<td class=\"bar\"><i style=\"width:{:.1f}%\"></i></td></tr>",
        html_text(row.backend), row.emulated ? " emulated" : "", is_flagged ? " flagged" : "",
        html_row(cells, "td", kAlignment), share);
    if (!why.empty())
      html += fmt::format("<tr><td></td><td class=\"why\" colspan=\"{}\">{}</td></tr>",
                          cells.size(), html_prose(why));
    html += "</tbody>\n";
  }
  return html;
}

std::string steps_html(const BenchReport& report) {
  std::string html;
  for (const StepRows step : rows_by_step(report.results)) {
    const bool is_headline = std::ranges::find(step, "tuned", &Measurement::role) != step.end();
    html += fmt::format(
        "<details class=\"step\"{}><summary>{} <small>{}</small></summary>\n<div "
        "class=\"scroll\"><table>{}</table></div>",
        is_headline ? " open" : "", html_text(step_title(step)), html_text(step.front().lesson),
        step_rows_html(step));
    const std::string phases = html_table(phases_table(step), "llrrrrr");
    if (!phases.empty())
      html += fmt::format("<details><summary>Where the time goes</summary>{}</details>", phases);
    html += "</details>\n";
  }
  return html;
}

std::string estimates_html(const BenchReport& report) {
  std::string html;
  for (const StepRows step : rows_by_step(report.estimates))
    html += fmt::format("<h3>{}</h3>\n{}", html_text(step_title(step)),
                        html_table(estimates_table(step), "lllrrl"));
  if (html.empty()) return html;
  return "<section id=\"estimates\">\n<h2>On a card: estimates</h2>\n<p>These come from the "
         "virtual GPU, and were not "
         "measured. <code>lockstep profile</code> shows each one by source line.</p>\n" +
         html + "</section>\n";
}

std::string hardware_html(const BenchReport& report) {
  std::string html;
  for (const Hardware& hardware : report.hardware) {
    html += fmt::format("<h3>{} <small>{}</small></h3>\n", html_text(hardware.name),
                        name_of(hardware.kind));
    Cells routes{{"", "device", "driver"}};
    for (const Route& route : hardware.routes) {
      if (route.backend != kHostBackend)
        routes.push_back({backend_title(route.backend), route.device, route.driver});
    }
    html += html_table(routes) + html_table(ceilings_table(hardware), "lrrrrrr");
  }
  Cells facts{{"", ""}};
  for (const auto& [name, value] : report.machine) facts.push_back({name, value});
  for (const std::string& note : report.notes) facts.push_back({"left out", note});
  return html + html_table(facts);
}

std::string cautions_html(const BenchReport& report) {
  std::string html;
  for (const Hardware& hardware : report.hardware) {
    if (caution_about(hardware).empty()) continue;
    std::vector<std::string> names;
    for (const Route& route : hardware.routes) {
      if (route.backend != kHostBackend) names.push_back(backend_title(route.backend));
    }
    html += fmt::format("<p class=\"caution\"><b>{}.</b> {}</p>\n", join(names, ", "),
                        caution_about(hardware));
  }
  return html;
}

}  // namespace

std::string bench_html(const BenchReport& report) {
  const std::map<std::string, std::string> parts{
      {"style", page_asset("bench.css")},
      {"cautions", cautions_html(report)},
      {"estimates", estimates_html(report)},
      {"summary", html_table(summary_table(report), "lrrrrrl")},
      {"crossovers", html_table(crossover_table(report))},
      {"steps", steps_html(report)},
      {"hardware", hardware_html(report)},
      // A name that holds "</script>" must not end the element.
      {"data", replace_all(bench_json(report), "<", "\\u003c")},
      {"library", page_asset("chart.min.js")},
      {"script", page_asset("bench.js")}};
  return fill_page("bench.html", parts);
}

}  // namespace lockstep
