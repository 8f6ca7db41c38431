#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/findings_text.hpp"
#include "report/layout.hpp"
#include "report/profile.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

using ProfileCells = std::vector<std::vector<std::string>>;

constexpr std::size_t kMostKernelsShown = 4;
constexpr std::size_t kMostLinesShown = 8;
constexpr double kLeastShareShown = 0.02;
constexpr int kLongestShareBar = 12;

std::string bytes_or_dash(double bytes) {
  return bytes < 1 ? "-" : in_bytes(static_cast<std::uint64_t>(bytes));
}

std::string render_lines(const LaunchEstimate& launch, const Style& style) {
  std::vector<LineShare> lines(launch.lines.begin(),
                               launch.lines.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                          launch.lines.size(), kMostLinesShown)));
  std::erase_if(lines, [](const LineShare& line) { return line.share < kLeastShareShown; });
  std::ranges::sort(
      lines, {}, [](const LineShare& line) { return std::tie(line.place.file, line.place.line); });
  std::string text;
  std::string file;
  std::vector<std::string> source;
  for (const auto& [place, share] : lines) {
    if (std::exchange(file, place.file) != file) {
      text += fmt::format("  {}\n", style.paint(Tone::faint, printable(file)));
      source = source_lines(file);
    }
    std::string bar;
    const long length = std::max(1L, std::lround(share * kLongestShareBar));
    for (long i = 0; i < kLongestShareBar; ++i) bar += i < length ? "█" : " ";
    std::string code = place.line > 0 && place.line <= source.size()
                           ? printable(trim(source[place.line - 1]))
                           : "";
    const std::size_t room = std::max<std::size_t>(style.width, 40) - 28;
    if (code.size() > room) code = valid_utf8(code.substr(0, room - 3)) + "...";
    text +=
        fmt::format("  {:>4} {} {:>4} | {}\n", percent(share),
                    style.paint(share > 0.3 ? Tone::warning : Tone::faint, bar), place.line, code);
  }
  return text.empty() ? text : text + '\n';
}

std::string render_launch(const Estimate& card, const LaunchEstimate& launch, Backend backend,
                          const Style& style) {
  const auto fact = [&](std::string_view name, const std::string& words) {
    return words.empty()
               ? ""
               : style.wrap(printable(words), std::string(14, ' '), fmt::format("  {:<12}", name));
  };
  std::string text =
      style.wrap(printable(launch.reason), "  ") + '\n' + render_lines(launch, style);
  if (launch.lines.empty()) return text;
  ProfileCells table{{"", "read", "written", "busy", ""}};
  for (const Traffic& each : traffic_of(launch, backend))
    table.push_back({each.level, bytes_or_dash(each.read), bytes_or_dash(each.written),
                     percent(each.busy), each.note});
  for (std::string& cell : table[0]) cell = style.paint(Tone::faint, cell);
  const std::string change = change_in_words(launch);
  return text + fitted_columns(style, table, "lrrrl", "  ") + '\n' +
         fact("occupancy", occupancy_in_words(launch, backend)) +
         fact("roofline", roofline_in_words(card, launch)) +
         fact("best change",
              change.empty() ? "None that the model knows of would gain a tenth." : change) +
         fact("sample", launch.sampled) + '\n';
}

std::string render_comparison(const std::vector<Estimate>& cards, const Style& style) {
  ProfileCells table{{"", "estimate", "speed", "bound", "occupancy"}};
  for (std::string& cell : table[0]) cell = style.paint(Tone::faint, cell);
  for (const Estimate& card : cards) {
    const LaunchEstimate whole = card.whole();
    table.push_back({printable(card.title), about(whole.seconds),
                     fmt::format("{:.2f}x", cards[0].seconds() / whole.seconds), whole.bound,
                     percent(whole.occupancy.share)});
  }
  return fitted_columns(style, table, "lrrlr", "  ") + '\n';
}

}  // namespace

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

RooflinePoint::RooflinePoint(const Estimate& card, const LaunchEstimate& launch)
    : operations(launch.counter("f32_operations") + launch.counter("f64_operations")),
      is_double(2 * launch.counter("f64_operations") > operations),
      bytes(launch.counter("memory_read_bytes") + launch.counter("memory_write_bytes")),
      reached(operations / launch.seconds) {
  peak = is_double ? card.peak_f64 : card.peak_f32;
  roof = bytes > 0 ? std::min(peak, operations / bytes * card.peak_bandwidth) : peak;
}

std::vector<Traffic> traffic_of(const LaunchEstimate& launch, Backend backend) {
  const auto count = [&](const std::string& name) { return launch.counter(name); };
  const auto busy = [&](const char* unit) {
    return launch.busy.contains(unit) ? launch.busy.at(unit) : 0;
  };
  const auto each = [&](const std::string& space, const std::string& cost) {
    std::vector<std::string> parts;
    for (const char* how : {"load", "store"}) {
      const std::string prefix = fmt::format("{}_{}_", space, how);
      if (count(prefix + "requests") > 0)
        parts.push_back(
            fmt::format("{:.3g} a {}", count(prefix + cost) / count(prefix + "requests"), how));
    }
    return parts.empty() ? "" : fmt::format("{}: {}", cost, join(parts, ", "));
  };
  const double on_chip = std::max(busy("l1"), busy("shared"));
  std::vector<Traffic> levels;
  if (count("shared_load_requests") + count("shared_store_requests") +
          count("shared_atomic_requests") >
      0) {
    levels.push_back({std::string(words(backend).shared_memory), count("shared_load_bytes"),
                      count("shared_store_bytes") + count("shared_atomic_bytes"), on_chip,
                      each("shared", "passes")});
  }
  levels.push_back(
      {"L1 cache", count("global_load_bytes") + count("private_load_bytes"),
       count("global_store_bytes") + count("global_atomic_bytes") + count("private_store_bytes"),
       on_chip, each("global", "sectors")});
  levels.push_back({"L2 cache", count("l2_read_bytes"), count("l2_write_bytes"), busy("l2")});
  const double moved = count("memory_read_bytes") + count("memory_write_bytes");
  levels.push_back({"card's memory", count("memory_read_bytes"), count("memory_write_bytes"),
                    busy("memory"),
                    moved > 0 ? fmt::format("{:.0f} GB/s", 1e-9 * moved / launch.seconds)
                              : "the data stays in L2"});
  return levels;
}

std::string occupancy_in_words(const LaunchEstimate& launch, Backend backend) {
  const Occupancy& occupancy = launch.occupancy;
  const Vocabulary& say = words(backend);
  return fmt::format(
      "{}: {} on each multiprocessor, limited by {}. Each {} has about {} registers{}. The launch "
      "is "
      "{} waves.",
      percent(occupancy.share), counted(occupancy.groups, say.group), occupancy.limit, say.thread,
      occupancy.registers,
      occupancy.shared_bytes == 0
          ? ""
          : fmt::format(", and a {} {} of {}", say.group, in_bytes(occupancy.shared_bytes),
                        say.shared_memory),
      occupancy.waves < 100 ? fmt::format("{:.2g}", occupancy.waves)
                            : with_commas(static_cast<std::uint64_t>(occupancy.waves)));
}

std::string roofline_in_words(const Estimate& card, const LaunchEstimate& launch) {
  const RooflinePoint point(card, launch);
  if (const double tensor = launch.counter("tensor_operations"); tensor > 0) {
    return fmt::format(
        "{} GFLOP/s on the tensor cores, which are busy for {} of the time.",
        with_commas(static_cast<std::uint64_t>(std::ceil(tensor / launch.seconds * 1e-9))),
        percent(launch.busy.at("tensor")));
  }
  if (point.operations == 0) return "It does no floating-point arithmetic.";
  const std::string rate =
      fmt::format("{} GFLOP/s in {}, {} of the",
                  with_commas(static_cast<std::uint64_t>(std::ceil(point.reached * 1e-9))),
                  point.is_double ? "doubles" : "floats", percent(point.reached / point.roof));
  if (point.roof >= point.peak) return rate + " card's peak.";
  return fmt::format("{} most that memory allows at {:#.3g} operations a byte.", rate,
                     point.operations / point.bytes);
}

std::string change_in_words(const LaunchEstimate& launch) {
  const Change& change = launch.change;
  if (change.advice.empty()) return {};
  return fmt::format("{}{} It would then take {}, and be {:.1f} times as fast.",
                     change.place.line == 0 ? "" : fmt::format("Line {}. ", change.place.line),
                     change.advice, about(change.seconds), launch.seconds / change.seconds);
}

std::string render_profile(const KernelRun& run, const Style& style) {
  std::string text = run.program && run.program->exit_code ? "\n" : "";
  for (const Finding& finding : run.inspection.findings)
    text += render_finding(finding, style, "") + '\n';
  if (run.estimates.empty() || run.estimates[0].launches.empty())
    return text + fmt::format("{}: {}\n", printable(run.file),
                              run.has_failed() ? style.paint(Tone::bad, "no estimate")
                                               : "it launches no kernel");

  const Estimate& card = run.estimates[0];
  const std::vector<LaunchEstimate> kernels = card.by_kernel();
  const auto heading = [&](const std::string& subject, double seconds) {
    return fmt::format("{}: {}\n", printable(subject),
                       style.paint(Tone::strong, fmt::format("{} on {}", about(seconds),
                                                             printable(card.card_in_words()))));
  };
  if (kernels.size() > 1) {
    ProfileCells table;
    for (const LaunchEstimate& each : kernels) {
      table.push_back({percent(each.seconds / card.seconds()), printable(each.kernel),
                       with_commas(each.count) + (each.count == 1 ? " launch" : " launches"),
                       about(each.seconds), each.bound});
    }
    text += heading("All the kernels", card.seconds()) +
            fitted_columns(style, table, "rlrrl", "  ") + '\n';
  }
  for (std::size_t i = 0; i < std::min(kernels.size(), kMostKernelsShown); ++i) {
    const LaunchEstimate& each = kernels[i];
    if (i > 0 && each.seconds < 0.1 * card.seconds()) break;
    text +=
        heading(fmt::format("{}, {}{}", each.kernel,
                            each.count > 1 ? with_commas(each.count) + " launches such as " : "",
                            each.shape),
                each.seconds) +
        render_launch(card, each, run.device.backend, style);
  }
  if (run.estimates.size() > 1) text += render_comparison(run.estimates, style);
  if (run.measured_seconds)
    text += fmt::format("Measured on this machine's {}: {}.\n", printable(run.device.name),
                        in_seconds(*run.measured_seconds));
  return text +
         style.wrap(style.paint(
                        Tone::faint,
                        fmt::format(
                            "{}: {} an estimate from a model of the card, and not a measurement.",
                            printable(run.file), run.measured_seconds ? "the rest is" : "this is")),
                    "");
}

std::string render_cards(const std::vector<model::Card>& cards, const std::string& chosen,
                         const Style& style) {
  ProfileCells table{{"", "", "", "SMs", "f32", "f64", "memory", "L2", "shared"},
                     {"", "", "", "", "TFLOP/s", "TFLOP/s", "GB/s", "MiB", "KiB"}};
  for (auto& row : table) {
    for (std::string& cell : row) cell = style.paint(Tone::faint, cell);
  }
  for (const model::Card& card : cards) {
    table.push_back({card.name == chosen ? ">" : " ", style.paint(Tone::code, printable(card.name)),
                     printable(card.title), fmt::format("{}", card.multiprocessors),
                     fmt::format("{:.1f}", card.peak_flops(card.f32_lanes) * 1e-12),
                     fmt::format("{:.1f}", card.peak_flops(card.f64_lanes) * 1e-12),
                     fmt::format("{:.0f}", card.memory_read_rate * 1e-9),
                     fmt::format("{:g}", card.l2_bytes / (1 << 20)),
                     std::to_string(card.limits.shared_bytes_on_request >> 10U)});
  }
  return fitted_columns(style, table, "lllrrrrrr") + '\n' +
         style.wrap(
             "Give --gpu a name or a card's file. `lockstep gpus --choose NAME` keeps one for your "
             "estimates. docs/profiling.md says how to add a card.",
             "");
}

}  // namespace lockstep
