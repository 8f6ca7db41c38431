#include "timing/bench_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "findings/estimate.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string in_billions(double each_second) {
  return each_second > 0 ? fmt::format("{:.1f}", each_second * 1e-9) : "-";
}

std::string seconds_or_dash(double seconds) { return seconds > 0 ? in_seconds(seconds) : "-"; }

const Measurement* best_cpu_of(StepRows step) {
  return fastest(step, [](const Measurement& row) { return row.role == "cpu"; });
}

std::string share_of_ceiling(const Measurement& row) {
  if (!row.standing) return "-";
  return fmt::format("{}{:.0f}%", row.standing->above_ceiling ? "(!) " : "",
                     100 * row.standing->share_of_ceiling);
}

}  // namespace

std::string backend_title(std::string_view backend) {
  const std::optional<Backend> known = backend_named(backend);
  if (known) return std::string(words(*known).title);
  return backend == kHostBackend ? "CPU" : std::string(backend);
}

std::string step_title(StepRows step) {
  const auto timed = std::ranges::find(step, false, &Measurement::emulated);
  const Measurement& row = timed == step.end() ? step.front() : *timed;
  return fmt::format("{} ({}), {}", row.operation, row.type, row.shape);
}

Cells results_table(StepRows step) {
  const Measurement* cpu = best_cpu_of(step);
  const bool is_arithmetic = step.front().flops > step.front().bytes_moved;
  const bool has_ceilings =
      std::ranges::any_of(step, [](const Measurement& row) { return row.standing.has_value(); });
  Cells table{{"", "", "min", "median", "spread", is_arithmetic ? "GFLOP/s" : "GB/s"}};
  if (cpu != nullptr) table[0].emplace_back("vs best CPU");
  if (has_ceilings) table[0].emplace_back("of ceiling");

  for (const Measurement& row : step) {
    std::vector<std::string>& cells = table.emplace_back();
    cells = {backend_title(row.backend), row.name};
    if (!row.has_speed()) {
      cells.emplace_back(row.verified() ? "emulated" : row.failure);
      continue;
    }
    cells.insert(cells.end(),
                 {in_seconds(row.seconds.min), in_seconds(row.seconds.median),
                  fmt::format("{:.0f}%", 100 * row.seconds.spread),
                  in_billions((is_arithmetic ? row.flops : row.bytes_moved) / row.seconds.min)});
    if (cpu != nullptr) {
      const double ratio = cpu->seconds.min / row.seconds.min;
      cells.push_back(fmt::format("{:.{}f}x", ratio, ratio < 0.1 ? 3 : 2));
    }
    if (has_ceilings) cells.push_back(share_of_ceiling(row));
  }
  return table;
}

Cells estimates_table(StepRows step) {
  const bool is_arithmetic = step.front().flops > step.front().bytes_moved;
  Cells table{{"", "", "card", "estimate", is_arithmetic ? "GFLOP/s" : "GB/s", "bound"}};
  for (const Measurement& row : step) {
    std::vector<std::string>& cells = table.emplace_back();
    cells = {backend_title(row.backend), row.name, row.device};
    if (!row.estimate) {
      cells.push_back(row.failure);
      continue;
    }
    const double rate = (is_arithmetic ? row.flops : row.bytes_moved) / row.estimate->seconds;
    cells.insert(cells.end(), {about(row.estimate->seconds), fmt::format("{:.0f}", rate * 1e-9),
                               row.estimate->bound});
  }
  return table;
}

Cells phases_table(StepRows step) {
  Cells table{{"", "", "compile", "upload", "launch", "kernel", "download"}};
  for (const Measurement& row : step) {
    if (!row.has_speed() || row.backend == kHostBackend) continue;
    const Phases& took = row.phases;
    // A transfer is one phase, which its own row has shown.
    if (took.compile + took.upload + took.launch + took.kernel + took.download == 0) continue;
    table.push_back({backend_title(row.backend), row.name, seconds_or_dash(took.compile),
                     seconds_or_dash(took.upload), seconds_or_dash(took.launch),
                     seconds_or_dash(took.kernel), seconds_or_dash(took.download)});
  }
  return table;
}

Cells summary_table(const BenchReport& report) {
  Cells table{{"", "CPU", "OpenCL", "CUDA", "Vulkan", "best library", "fastest"}};
  for (const StepRows step : rows_by_step(report.results)) {
    const Measurement* winner = fastest(step, [](const Measurement&) { return true; });
    if (winner == nullptr || std::ranges::find(step, "tuned", &Measurement::role) == step.end())
      continue;
    std::vector<std::string>& cells = table.emplace_back(1, winner->operation);
    for (const std::string_view backend : {"cpu", "opencl", "cuda", "vulkan"}) {
      const auto is_ours = [&](const Measurement& row) {
        return row.backend == backend && row.role != "peer";
      };
      const bool is_emulated = std::ranges::any_of(
          step, [&](const Measurement& row) { return is_ours(row) && row.emulated; });
      const Measurement* best = fastest(step, is_ours);
      cells.push_back(is_emulated ? "emulated"
                                  : seconds_or_dash(best == nullptr ? 0 : best->seconds.min));
    }
    const Measurement* library =
        fastest(step, [](const Measurement& row) { return row.is_library; });
    cells.push_back(seconds_or_dash(library == nullptr ? 0 : library->seconds.min));
    cells.push_back(fmt::format("{}, {}", backend_title(winner->backend), winner->name));
  }
  return table;
}

Cells ceilings_table(const Hardware& hardware) {
  Cells table{
      {"", "read GB/s", "copy GB/s", "update GB/s", "f32 GFLOP/s", "f64 GFLOP/s", "launch"}};
  for (const Route& route : hardware.routes) {
    const Ceilings& most = route.ceilings;
    if (most.read == 0) continue;
    table.push_back({backend_title(route.backend), in_billions(most.read), in_billions(most.copy),
                     in_billions(most.update), in_billions(most.f32_flops),
                     in_billions(most.f64_flops), seconds_or_dash(route.launch_seconds)});
  }
  return table;
}

Cells crossover_table(const BenchReport& report) {
  const auto from = [](const std::optional<std::uint64_t>& size) {
    return size ? fmt::format("from {}", counted(*size, "element")) : "never";
  };
  Cells table{{"", "", "with the data on the device", "with transfers"}};
  for (const Crossover& each : crossovers(report.sweep)) {
    table.push_back({each.operation, backend_title(each.backend), from(each.on_device),
                     from(each.with_transfers)});
  }
  return table;
}

std::string_view caution_about(const Hardware& hardware) {
  if (hardware.kind == DeviceKind::emulator) {
    return "Emulated: results are verified, and no times are shown, since they would say nothing "
           "of a GPU.";
  }
  if (hardware.kind != DeviceKind::cpu || hardware.routes.size() == 1) return {};
  return "Software drivers: they run kernels on the processor, so their times say nothing of a "
         "GPU.";
}

}  // namespace lockstep
