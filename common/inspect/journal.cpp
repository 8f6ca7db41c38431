#include "inspect/journal.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace lockstep::inspect {

std::vector<Finding> Journal::findings() const {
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
