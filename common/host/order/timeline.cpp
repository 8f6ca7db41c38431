#include "host/order/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace lockstep::programs {
namespace {

constexpr std::size_t kColumns = 60;
constexpr std::size_t kColumnsEach = 3;
constexpr std::size_t kMaxCommandsDrawn = 24;

/// A command's place in a drawing, in columns.
struct Bar {
  const Task* task;
  std::size_t start;
  std::size_t end;
};

char letter_of(const Task& task) {
  return std::string_view(" KUDCF").at(static_cast<std::size_t>(task.command.work));
}

/// Every command takes the same time, on one of three engines: upload, download and compute. Each
/// round trip through the host takes a column more.
std::vector<Bar> modelled_bars(const History& history) {
  const std::vector<Task>& tasks = history.tasks();
  std::vector<std::size_t> ends;
  std::map<record::Work, std::size_t> engines;
  std::vector<Bar> bars;
  for (std::size_t i = 0; i < tasks.size() && bars.size() < kMaxCommandsDrawn; ++i) {
    std::size_t start = 0;
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (!history.precedes(earlier, i)) continue;
      start = std::max(start, ends[earlier] + (tasks[earlier].awaited < tasks[i].issued ? 1 : 0));
    }
    if (tasks[i].is(record::Work::marker)) {
      ends.push_back(start);
      continue;
    }
    std::size_t& engine =
        engines[tasks[i].is_transfer() ? tasks[i].command.work : record::Work::kernel];
    start = std::max(start, engine);
    engine = ends.emplace_back(start + kColumnsEach);
    if (engine > kColumns) break;
    bars.push_back({&tasks[i], start, engine});
  }
  return bars;
}

/// A queue gets a further row where its own commands overlap.
std::vector<std::string> rows_of(const std::vector<Bar>& bars, Backend backend) {
  std::map<record::Id, std::vector<std::string>> queues;
  for (const auto& [task, start, end] : bars) {
    std::vector<std::string>& rows = queues[task->command.queue];
    auto row = std::ranges::find_if(rows, [first = start, last = end](auto& each) {
      return each.find_first_not_of(' ', first) >= last;
    });
    if (row == rows.end()) row = rows.emplace(rows.end(), kColumns, ' ');
    std::string bar(end - start, letter_of(*task));
    if (bar.size() >= 3) bar = '[' + bar.substr(2) + ']';
    row->replace(start, bar.size(), bar);
  }
  std::vector<std::string> lines;
  std::size_t number = 0;
  for (const auto& [queue, rows] : queues) {
    std::string name =
        fmt::format("{} {}", backend == Backend::cuda ? "stream" : "queue", ++number);
    for (const std::string& row : rows) {
      lines.push_back(fmt::format("{:<9}|{}|", name, row));
      name.clear();
    }
  }
  return lines;
}

/// The same commands as in `bars`, at their real times.
std::vector<std::string> measured_rows(std::vector<Bar> bars, Backend backend) {
  std::vector<record::Times> times;
  for (const Bar& bar : bars) {
    const std::optional<record::Times>& own = bar.task->times;
    if (!own || own->end < own->start) return {};
    times.push_back(*own);
  }
  std::ranges::sort(times, {}, &record::Times::start);
  const double first = times.front().start;
  double last = first;
  double overlap = 0;
  for (const record::Times& each : times) {
    overlap += std::max(0.0, std::min(last, each.end) - each.start);
    last = std::max(last, each.end);
  }
  if (!std::isnormal(last - first)) return {};
  const auto column = [&](double time) {
    return static_cast<std::size_t>(std::lround((time - first) / (last - first) * kColumns));
  };
  for (Bar& bar : bars) {
    const record::Times own = bar.task->times.value_or(record::Times{});
    bar.start = column(own.start);
    bar.end = column(own.end);
  }
  std::erase_if(bars, [](const Bar& bar) { return bar.start == bar.end; });
  std::vector<std::string> lines = rows_of(bars, backend);
  lines.insert(
      lines.begin(),
      fmt::format("The same commands as they ran here, in {}, {}:", in_seconds(last - first),
                  overlap > 0 ? "overlapping for " + in_seconds(overlap) : "one at a time"));
  return lines;
}

}  // namespace

std::vector<std::string> draw_timeline(const History& history, Backend backend) {
  const std::vector<Bar> bars = modelled_bars(history);
  if (bars.empty()) return {};
  std::vector<std::string> lines = rows_of(bars, backend);
  lines.insert(lines.begin(), "What your ordering allows a GPU (U upload, K kernel, D download):");
  for (std::string& line : measured_rows(bars, backend)) lines.push_back(std::move(line));
  return lines;
}

}  // namespace lockstep::programs
