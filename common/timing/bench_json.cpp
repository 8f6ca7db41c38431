#include <fmt/core.h>

#include "report/json_document.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "timing/bench_output.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxReportBytes = std::size_t{16} << 20;

OrderedJson unless_zero(double number) { return number > 0 ? OrderedJson(number) : OrderedJson(); }

OrderedJson measurement_json(const Measurement& row) {
  OrderedJson entry{{"lesson", row.lesson},
                    {"operation", row.operation},
                    {"type", row.type},
                    {"size", row.size},
                    {"shape", row.shape},
                    {"role", row.role},
                    {"name", row.name},
                    {"backend", row.backend},
                    {"device", row.device},
                    {"emulated", row.emulated},
                    {"software", row.software},
                    {"library", row.is_library},
                    {"verified", row.verified()},
                    {"fault", row.fault},
                    {"seconds", {{"min", row.seconds.min}, {"median", row.seconds.median}}},
                    {"clock", row.on_device_clock ? "device" : "wall"},
                    {"spread", row.seconds.spread},
                    {"rounds", row.seconds.rounds},
                    {"phases",
                     {{"compile", unless_zero(row.phases.compile)},
                      {"upload", unless_zero(row.phases.upload)},
                      {"launch", unless_zero(row.phases.launch)},
                      {"kernel", unless_zero(row.phases.kernel)},
                      {"download", unless_zero(row.phases.download)}}},
                    {"bytes", row.bytes_moved},
                    {"flops", row.flops},
                    {"error", row.error ? OrderedJson(*row.error) : OrderedJson()},
                    {"ceiling", nullptr}};
  if (const std::optional<RowEstimate>& estimate = row.estimate) {
    entry["estimate"] = {
        {"gpu", estimate->gpu}, {"seconds", estimate->seconds}, {"bound", estimate->bound}};
    if (row.seconds.rounds == 0) entry["seconds"] = nullptr;
  }
  if (const std::optional<Standing>& standing = row.standing) {
    entry["ceiling"] = {{"bound", standing->bound},
                        {"share", standing->share_of_ceiling},
                        {"above", standing->above_ceiling},
                        {"why", standing->why}};
  }
  return entry;
}

OrderedJson ceilings_json(const Ceilings& most) {
  return {{"read", unless_zero(most.read)},
          {"copy", unless_zero(most.copy)},
          {"update", unless_zero(most.update)},
          {"f32", unless_zero(most.f32_flops)},
          {"f64", unless_zero(most.f64_flops)}};
}

OrderedJson hardware_json(const Hardware& hardware) {
  return {{"name", hardware.name},
          {"kind", name_of(hardware.kind)},
          {"ceilings", ceilings_json(hardware.ceilings())},
          {"routes", array_of(hardware.routes, [](const Route& route) {
             return OrderedJson{{"backend", route.backend},
                                {"device", route.device},
                                {"driver", route.driver},
                                {"ceilings", ceilings_json(route.ceilings)},
                                {"launch_seconds", unless_zero(route.launch_seconds)}};
           })}};
}

OrderedJson sweep_point_json(const SweepPoint& point) {
  return {{"operation", point.operation},
          {"size", point.size},
          {"backend", point.backend},
          {"seconds", point.seconds},
          {"seconds_with_transfers", point.seconds_with_transfers},
          {"estimated", point.is_estimate}};
}

Measurement measurement_from(const OrderedJson& entry) {
  const bool verified =
      entry.at("verified").get<bool>() && entry.at("seconds").at("min").get<double>() > 0;
  return {.lesson = entry.at("lesson"),
          .operation = entry.at("operation"),
          .type = entry.at("type"),
          .size = entry.at("size"),
          .role = entry.at("role"),
          .name = entry.at("name"),
          .backend = entry.at("backend"),
          .device = entry.at("device"),
          .emulated = entry.at("emulated"),
          .software = entry.value("software", false),
          .fault = verified ? "" : entry.value("fault", "") + " Not verified.",
          .seconds = {entry["seconds"]["min"], entry["seconds"].at("median"),
                      entry.value("spread", 0.0)}};
}

}  // namespace

std::string bench_json(const BenchReport& report) {
  OrderedJson facts = OrderedJson::object();
  for (const auto& [name, value] : report.machine) facts[name] = value;
  std::vector<Measurement> results = report.results;
  if (report.is_only_estimated)
    results.insert(results.begin(), report.estimates.begin(), report.estimates.end());
  return document({{"machine", facts},
                   {"hardware", array_of(report.hardware, hardware_json)},
                   {"results", array_of(results, measurement_json)},
                   {"estimates", array_of(report.estimates, measurement_json)},
                   {"sweep", array_of(report.sweep, sweep_point_json)},
                   {"notes", report.notes}});
}

BenchReport read_bench_json(const fs::path& file) {
  const std::string text = read_bytes(file, kMaxReportBytes);
  try {
    const OrderedJson stored = OrderedJson::parse(text);
    if (stored.at("format").get<int>() > kDocumentFormat) {
      throw InputError(fmt::format(
          "{} was written by a newer Lockstep. Update this one to read it.", file.string()));
    }
    BenchReport report;
    for (const auto& [name, value] : stored.at("machine").items())
      report.machine.emplace_back(name, value);
    for (const OrderedJson& entry : stored.at("results")) {
      if (!entry.at("seconds").is_null()) report.results.push_back(measurement_from(entry));
    }
    return report;
  } catch (const OrderedJson::parse_error& error) {
    throw InputError(
        fmt::format("{} is not whole UTF-8 JSON: it goes wrong at byte {}. Make it again with "
                    "`lockstep bench --json > FILE`.",
                    file.string(), error.byte));
  } catch (const OrderedJson::exception&) {
    throw InputError(fmt::format(
        "{} holds no benchmark results. Make such a file with `lockstep bench --json > FILE`.",
        file.string()));
  }
}

}  // namespace lockstep
