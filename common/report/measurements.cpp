#include "report/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "report/verdict_text.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string render_operation(std::span<const Measurement> group, const Style& style) {
  std::optional<double> best_cpu;
  for (const Measurement& row : group) {
    if (row.device || !row.verified) continue;
    best_cpu = std::min(best_cpu.value_or(row.min_seconds), row.min_seconds);
  }

  const Measurement& first = group.front();
  const bool is_arithmetic = first.flops > first.bytes_moved;
  const double work = is_arithmetic ? first.flops : first.bytes_moved;
  std::vector<std::vector<std::string>> rows{
      {"", "", "min", "median", is_arithmetic ? "GFLOP/s" : "GB/s"}};
  if (best_cpu) rows[0].emplace_back("vs best CPU");
  for (std::string& cell : rows[0]) cell = style.paint(Tone::faint, cell);
  for (const Measurement& row : group) {
    std::vector<std::string>& cells = rows.emplace_back();
    cells = {row.device ? std::string(words(row.device->backend).title) : "CPU", row.name};
    if (!row.verified) {
      cells.push_back(style.paint(Tone::bad, "wrong"));
    } else if (row.device && row.device->emulated()) {
      cells.push_back(style.paint(Tone::faint, "emulated"));
    } else {
      cells.insert(cells.end(), {in_seconds(row.min_seconds), in_seconds(row.median_seconds),
                                 fmt::format("{:.1f}", work / row.min_seconds * 1e-9)});
      if (best_cpu) cells.push_back(fmt::format("{:.2f}x", *best_cpu / row.min_seconds));
    }
  }
  return fmt::format("{} ({}), {}\n{}\n", style.paint(Tone::strong, first.operation), first.type,
                     first.shape, columns(rows, "llrrrr", "  "));
}

}  // namespace

std::string render_measurements(const std::vector<Measurement>& rows, const MachineFacts& machine,
                                const Style& style) {
  std::string text;
  for (auto begin = rows.begin(); begin != rows.end();) {
    const auto end = std::find_if(begin, rows.end(), [&](const Measurement& row) {
      return row.operation != begin->operation || row.type != begin->type ||
             row.size != begin->size;
    });
    text += render_operation({begin, end}, style);
    begin = end;
  }

  std::vector<std::vector<std::string>> facts;
  for (const auto& [name, value] : machine) facts.push_back({name, value});
  std::set<std::string> seen;
  for (const Measurement& row : rows) {
    if (!row.device || !seen.insert(row.device->id).second) continue;
    facts.push_back({std::string(words(row.device->backend).title),
                     row.device->emulated()
                         ? "the emulator: results are verified, but its times are not a GPU's"
                         : device_label(*row.device)});
  }
  return text + columns(facts);
}

}  // namespace lockstep
