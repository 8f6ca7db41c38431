#include "self_test/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/style.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

using Table = std::vector<std::vector<std::string>>;
using LogEntry = SelfTestLog::Entry;

constexpr std::size_t kMaxReasonLength = 300;

std::string tally(const SelfTestLog& log, std::string_view part, std::string_view backend) {
  std::map<std::string_view, int> counts;
  for (const LogEntry& entry : log.entries) {
    if (entry.part != part || entry.backend != backend) continue;
    if (entry.status == Status::pass) {
      ++counts[entry.emulated ? "passed on the emulator" : "passed"];
    } else {
      ++counts[entry.status == Status::skip ? "skipped" : "FAILED"];
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [word, count] : counts) parts.push_back(fmt::format("{} {}", count, word));
  return parts.empty() ? "-" : join(parts, ", ");
}

/// The best of our kernels through each backend, beside the best library there.
Table speeds(const SelfTestLog& log) {
  Table table{{"", "size", "", "ours", "best library", "", "our speed over its"}};
  for (const StepRows step : rows_by_step(log.rows)) {
    for (const DeviceInfo& device : log.devices) {
      const auto best = [&](bool is_peer) {
        return fastest(step, [&](const Measurement& row) {
          return row.backend == words(device.backend).id && (row.role == "peer") == is_peer;
        });
      };
      const Measurement* ours = best(false);
      if (ours == nullptr) continue;
      std::vector<std::string>& cells = table.emplace_back();
      cells = {ours->operation, with_commas(ours->size), ours->backend,
               in_seconds(ours->seconds.min)};
      if (const Measurement* peer = best(true)) {
        cells.insert(cells.end(), {in_seconds(peer->seconds.min), peer->name,
                                   fmt::format("{:.2f}", peer->seconds.min / ours->seconds.min)});
      }
    }
  }
  return table;
}

/// Entries with one reason are listed together.
std::string troubles(const SelfTestLog& log, bool are_skips) {
  std::map<std::string, std::vector<std::string>> subjects;
  for (const LogEntry& entry : log.entries) {
    if (entry.status == Status::pass || (entry.status == Status::skip) != are_skips) continue;
    subjects[entry.reason.substr(0, kMaxReasonLength)].emplace_back(
        trim(entry.backend + ' ' + entry.subject));
  }
  std::string text;
  for (const auto& [reason, list] : subjects)
    text += printable(fmt::format("- {}: {}\n", join(list, ", "), reason));
  return text.empty() ? "" : fmt::format("\n{}:\n{}", are_skips ? "Skipped" : "Failed", text);
}

}  // namespace

bool SelfTestLog::passed() const {
  return !devices.empty() && std::ranges::all_of(entries, [](const Entry& entry) {
    return entry.status <= Status::skip;
  });
}

std::string summary_of(const SelfTestLog& log) {
  std::string text = fmt::format("Lockstep {} self-test: {}, in {:.0f} s\n\n", LOCKSTEP_VERSION,
                                 log.passed() ? "passed" : "FAILED", log.seconds);
  Table facts;
  for (const auto& [name, value] : log.machine) {
    if (name == "processor" || name == "system" || name == "date") facts.push_back({name, value});
  }
  Table counts{{"", "conformance", "solutions", "tuned kernels"}};
  for (const DeviceInfo& device : log.devices) {
    const std::string id(words(device.backend).id);
    facts.push_back({id, printable(fmt::format("{} ({}; {}) {}", device.name, name_of(device.kind),
                                               device.driver, device.notice))});
    counts.push_back({id, tally(log, "conformance", id), tally(log, "solutions", id),
                      tally(log, "tuned kernels", id)});
  }
  text += columns(facts) + '\n' + columns(counts);
  if (const Table table = speeds(log); table.size() > 1) text += '\n' + columns(table, "lrlrrlr");
  return text + troubles(log, false) + troubles(log, true);
}

}  // namespace lockstep
