#include <fmt/core.h>

#include "report/layout.hpp"
#include "timing/bench_output.hpp"
#include "timing/bench_tables.hpp"

namespace lockstep {
namespace {

/// Nothing for a table that has only its heading.
std::string headed(Cells table, std::string_view alignment, const Style& style) {
  if (table.size() == 1) return {};
  for (std::string& cell : table[0]) cell = style.paint(Tone::faint, cell);
  return fitted_columns(style, table, alignment, "  ");
}

std::string section(const std::string& title, const std::string& body, const Style& style) {
  return body.empty() ? "" : fmt::format("{}\n{}\n", style.paint(Tone::strong, title), body);
}

std::string render_step(StepRows step, bool detailed, const Style& style) {
  Cells table = results_table(step);
  std::string remarks;
  for (std::size_t i = 0; i < step.size(); ++i) {
    const Measurement& row = step[i];
    std::string& verdict = table[i + 1][2];
    if (!row.has_speed()) verdict = style.paint(row.verified() ? Tone::faint : Tone::bad, verdict);
    std::string remark = row.fault;
    if (row.standing && (row.standing->above_ceiling || (detailed && row.role != "cpu")))
      remark = row.standing->why;
    if (remark.empty()) continue;
    remarks += style.wrap(
        printable(fmt::format("{}, {}: {}", backend_title(row.backend), row.name, remark)), "    ",
        "  ");
  }
  std::string body = headed(table, "llrrrrrr", style);
  const std::string phases = detailed ? headed(phases_table(step), "llrrrrr", style) : "";
  for (const std::string& part : {phases, remarks}) body += part.empty() ? "" : '\n' + part;
  return section(step_title(step), body, style);
}

std::string render_estimates(StepRows step, bool detailed, const Style& style) {
  std::string remarks;
  for (const Measurement& row : step) {
    const std::string remark = row.estimate && detailed ? row.estimate->reason : row.fault;
    if (!remark.empty())
      remarks += style.wrap(
          printable(fmt::format("{}, {}: {}", backend_title(row.backend), row.name, remark)),
          "    ", "  ");
  }
  return section(
      step_title(step) + ", estimated",
      headed(estimates_table(step), "lllrrl", style) + (remarks.empty() ? "" : '\n' + remarks),
      style);
}

std::string render_hardware(const Hardware& hardware, const Style& style) {
  Cells routes;
  for (const Route& route : hardware.routes) {
    if (route.backend != kHostBackend)
      routes.push_back(
          {backend_title(route.backend), fmt::format("{} ({})", route.device, route.driver)});
  }
  const std::string_view caution = caution_about(hardware);
  return section(hardware.name,
                 fitted_columns(style, routes, {}, "  ") +
                     (caution.empty() ? "" : style.wrap(caution, "  ")) +
                     headed(ceilings_table(hardware), "lrrrrrr", style),
                 style);
}

}  // namespace

std::string render_bench(const BenchReport& report, bool detailed, const Style& style) {
  std::string text;
  for (const StepRows step : rows_by_step(report.estimates))
    text += render_estimates(step, detailed, style);
  if (!text.empty())
    text += style.wrap(
                "The times above are estimates from the virtual GPU. Those below were measured on "
                "this machine's processor.",
                "") +
            '\n';
  for (const StepRows step : rows_by_step(report.results))
    text += render_step(step, detailed, style);

  Cells facts;
  for (const auto& [name, value] : report.machine) facts.push_back({name, value});
  text += section("This machine", fitted_columns(style, facts, {}, "  "), style);
  for (const Hardware& hardware : report.hardware) text += render_hardware(hardware, style);
  text +=
      section("Faster than the best CPU code", headed(crossover_table(report), {}, style), style);

  std::string notes;
  for (const std::string& note : report.notes) notes += style.wrap(printable(note), "    ", "  ");
  text += section("Left out", notes, style);
  return text + section("Best times", headed(summary_table(report), "lrrrrrl", style), style);
}

}  // namespace lockstep
