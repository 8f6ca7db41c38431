#include <cmath>

#include "report/json_document.hpp"
#include "report/profile.hpp"

namespace lockstep {
namespace {

OrderedJson launch_json(const Estimate& card, const LaunchEstimate& launch) {
  const RooflinePoint point(card, launch);
  const Occupancy& occupancy = launch.occupancy;
  OrderedJson counters = OrderedJson::object();
  for (const auto& [name, value] : launch.counters) counters[name] = std::llround(value);
  OrderedJson change;
  if (!launch.change.advice.empty()) {
    change = {{"file", launch.change.place.file},
              {"line", launch.change.place.line},
              {"advice", launch.change.advice},
              {"seconds", launch.change.seconds}};
  }
  return {{"gpu", card.gpu},
          {"kernel", launch.kernel},
          {"count", launch.count},
          {"seconds", launch.seconds},
          {"bound", launch.bound},
          {"reason", launch.reason},
          {"occupancy", occupancy.share},
          {"occupancy_limit", occupancy.limit},
          {"groups_per_multiprocessor", occupancy.groups},
          {"registers", occupancy.registers},
          {"shared_bytes", occupancy.shared_bytes},
          {"waves", occupancy.waves},
          {"lines", array_of(launch.lines,
                             [](const LineShare& line) {
                               return OrderedJson{{"file", line.place.file},
                                                  {"line", line.place.line},
                                                  {"share", line.share}};
                             })},
          {"counters", counters},
          {"busy", launch.busy},
          {"roofline",
           {{"operations", point.operations},
            {"bytes", point.bytes},
            {"reached", launch.seconds > 0 ? point.reached : 0},
            {"roof", point.roof}}},
          {"change", change},
          {"sampled", launch.sampled}};
}

OrderedJson card_json(const KernelRun& run, const Estimate& card, bool is_single) {
  OrderedJson body = launch_json(card, card.whole());
  if (is_single) return body;
  body["launches"] = array_of(card.launches, [&](const LaunchEstimate& launch) {
    OrderedJson entry = launch_json(card, launch);
    entry["findings"] = OrderedJson::array();
    for (const Finding& finding : run.inspection.findings) {
      const auto is_there = [&](const LineShare& line) {
        return line.place.file == finding.place.file && line.place.line == finding.place.line;
      };
      if (std::ranges::any_of(launch.lines, is_there))
        entry["findings"].push_back(finding_json(finding));
    }
    return entry;
  });
  return body;
}

}  // namespace

std::string profile_json(const KernelRun& run, bool is_single) {
  OrderedJson body = run.estimates.empty() ? OrderedJson{{"seconds", nullptr}}
                                           : card_json(run, run.estimates[0], is_single);
  body["estimated"] = true;
  body["findings"] = array_of(run.inspection.findings, finding_json);
  body["gpus"] = array_of(run.estimates,
                          [&](const Estimate& card) { return card_json(run, card, is_single); });
  body["measured"] = run.measured_seconds ? OrderedJson{{"device", run.device.name},
                                                        {"seconds", *run.measured_seconds}}
                                          : OrderedJson();
  if (run.program) {
    body["output"] = run.output;
    body["exit_code"] =
        run.program->exit_code ? OrderedJson(*run.program->exit_code) : OrderedJson();
  }
  return document(body);
}

std::string cards_json(const std::vector<model::Card>& cards, const std::string& chosen) {
  return document({{"gpus", array_of(cards, [&](const model::Card& card) {
                      return OrderedJson{
                          {"name", card.name},
                          {"title", card.title},
                          {"chosen", card.name == chosen},
                          {"file", card.file.string()},
                          {"capability", card.limits.capability / 10.0},
                          {"multiprocessors", static_cast<int>(card.multiprocessors)},
                          {"clock_hz", card.clock_hz},
                          {"peak_f32", card.peak_flops(card.f32_lanes)},
                          {"peak_f64", card.peak_flops(card.f64_lanes)},
                          {"read_bandwidth", card.memory_read_rate},
                          {"copy_bandwidth", card.memory_copy_rate},
                          {"l2_bytes", static_cast<std::uint64_t>(card.l2_bytes)},
                          {"memory_bytes", card.limits.memory_bytes},
                          {"max_shared_bytes", card.limits.shared_bytes_on_request}};
                    })}});
}

}  // namespace lockstep
