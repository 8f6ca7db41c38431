#include "inspect/finding_log.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace lockstep::inspect {

std::vector<LineId> number_lines(const std::vector<Site>& sites) {
  std::map<std::pair<std::string_view, std::uint32_t>, LineId> known;
  std::vector<LineId> lines;
  lines.reserve(sites.size());
  for (const Site& site : sites) {
    lines.push_back(
        known.try_emplace({site.place.file, site.place.line}, known.size()).first->second);
  }
  return lines;
}

std::vector<Finding> FindingLog::findings() const {
  std::vector<Finding> findings;
  for (const Entry& entry : entries_) {
    if (entry.retracted) continue;
    Finding& finding = findings.emplace_back(entry.finding);
    if (entry.count > 1)
      finding.detail += fmt::format(" This happens {} times.", with_commas(entry.count));
    finding.detail = trim(finding.detail);
  }
  return findings;
}

}  // namespace lockstep::inspect
