#include "inspect/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "support/text.hpp"

namespace lockstep::inspect {
namespace {

constexpr double kUncoalescedRatio = 2;
// Keeps quiet about a few lanes that straddle two sectors.
constexpr double kLeastSpareSectors = 2;
constexpr double kConflictRatio = 1.5;
constexpr double kContendedLanes = 8;
constexpr double kDivergentShare = 0.5;
constexpr std::uint64_t kLeastBranchRequests = 4;
constexpr std::size_t kLanesDrawn = 8;

using LaneRow = std::pair<std::string, std::int64_t (*)(std::int64_t offset, std::int64_t bytes)>;

/// The first few active lanes of the worst request, with a row for each property.
std::vector<std::string> lane_table(const SiteCost& site, const std::vector<LaneRow>& rows) {
  std::vector<std::string> lines{fmt::format("{:<8}", "lane")};
  for (const LaneRow& row : rows) lines.push_back(fmt::format("{:<8}", row.first));
  const std::int64_t largest =
      *std::max_element(site.worst_request.begin(), site.worst_request.end());
  const std::size_t width = std::to_string(largest).size() + 2;
  std::size_t drawn = 0;
  for (std::size_t lane = 0; lane < site.worst_request.size(); ++lane) {
    const std::int64_t offset = site.worst_request[lane];
    if (offset < 0) continue;
    if (drawn++ == kLanesDrawn) {
      for (std::string& line : lines) line += "  ...";
      break;
    }
    lines[0] += fmt::format("{:>{}}", lane, width + 1);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i + 1] += fmt::format("{:>{}}", rows[i].second(offset, site.bytes_each), width + 1);
    }
  }
  return lines;
}

std::int64_t byte_of(std::int64_t offset, std::int64_t /*bytes*/) { return offset; }

double per_request(const SiteCost& site, std::uint64_t total) {
  return static_cast<double>(total) / static_cast<double>(site.requests);
}

std::optional<Finding> uncoalesced(const SiteCost& site, const Vocabulary& say) {
  const double sectors = per_request(site, site.cost);
  const double ideal = per_request(site, site.ideal);
  if (sectors < kUncoalescedRatio * ideal || sectors - ideal < kLeastSpareSectors)
    return std::nullopt;
  return Finding{
      .kind = FindingKind::uncoalesced,
      .title = fmt::format("uncoalesced {} of `{}`", name_of(site.operation), site.variable),
      .label = fmt::format("{:.1f} sectors a request, where {:.1f} would do", sectors, ideal),
      .detail =
          fmt::format("Memory moves in sectors of {} bytes. Neighbouring {}s touch places that "
                      "are far apart, so most of each sector is wasted.",
                      kSectorBytes, say.thread),
      .cure =
          fmt::format("Let neighbouring {}s along x take neighbouring elements, or pass the data "
                      "through {}.",
                      say.thread, say.shared_memory),
      .picture =
          lane_table(site, {{"byte", byte_of}, {"sector", [](std::int64_t offset, std::int64_t) {
                                                  return offset / kSectorBytes;
                                                }}})};
}

std::optional<Finding> bank_conflict(const SiteCost& site, const Vocabulary& say) {
  const double passes = per_request(site, site.cost);
  const double ideal = per_request(site, site.ideal);
  if (passes < kConflictRatio * ideal) return std::nullopt;
  return Finding{
      .kind = FindingKind::bank_conflict,
      .title = fmt::format("bank conflict on `{}`", site.variable),
      .label = fmt::format("{:.1f} passes a request, where {:.1f} would do", passes, ideal),
      .detail = fmt::format("{} has {} banks, and each serves one word at a time. These {}s want "
                            "different words of one bank, and must take turns.",
                            capitalised(std::string(say.shared_memory)), kBanks, say.thread),
      .cure = fmt::format(
          "Pad each row to an odd length, or let neighbouring {}s take neighbouring words.",
          say.thread),
      .picture =
          lane_table(site, {{"byte", byte_of}, {"bank", [](std::int64_t offset, std::int64_t) {
                                                  return offset / kBankBytes % kBanks;
                                                }}})};
}

std::optional<Finding> contention(const SiteCost& site, const Vocabulary& say) {
  const double turns = per_request(site, site.cost);
  if (turns < kContendedLanes) return std::nullopt;
  return Finding{
      .kind = FindingKind::atomic_contention,
      .title = fmt::format("contended atomic on `{}`", site.variable),
      .label = fmt::format("{:.1f} lanes of a request queue for one address", turns),
      .detail = "Atomics on one address happen one after another.",
      .cure = site.space == Space::shared
                  ? fmt::format("Combine values within each {} first, or keep several copies.",
                                say.warp)
                  : fmt::format("Gather each {}'s share in {}, and add that with one atomic.",
                                say.group, say.shared_memory),
      .picture = lane_table(site, {{"element", [](std::int64_t offset, std::int64_t bytes) {
                                      return offset / bytes;
                                    }}})};
}

std::optional<Finding> divergence(const SiteCost& site, const Vocabulary& say) {
  const double share = per_request(site, site.cost - site.ideal);
  std::map<std::int64_t, int> takers;
  std::string paths;
  for (const std::int64_t direction : site.worst_request) {
    if (direction >= 0) ++takers[direction];
    paths += direction < 0 ? '.' : static_cast<char>('a' + (direction % 26));
  }
  // `if (lane == 0)` splits every warp, and is how it should be done.
  const auto crowds =
      std::count_if(takers.begin(), takers.end(), [](const auto& each) { return each.second > 1; });
  if (share < kDivergentShare || site.requests < kLeastBranchRequests || crowds < 2)
    return std::nullopt;
  return Finding{
      .kind = FindingKind::divergent_branch,
      .title = "divergent branch",
      .label = fmt::format("the lanes of a {} disagree {:.0f}% of the time", say.warp, 100 * share),
      .detail =
          fmt::format("A {} runs each path in turn while its other lanes idle. That matters only "
                      "if the paths are long.",
                      say.warp),
      .cure =
          fmt::format("Arrange the work so that neighbouring {}s take the same path.", say.thread),
      .picture = {"lane  0       8       16      24", "path  " + paths}};
}

std::optional<Finding> advice_on(const SiteCost& site, const Vocabulary& say) {
  if (site.requests == 0) return std::nullopt;
  if (site.operation == Operation::branch) return divergence(site, say);
  if (site.operation == Operation::atomic) return contention(site, say);
  if (site.space == Space::shared) return bank_conflict(site, say);
  return site.space == Space::global ? uncoalesced(site, say) : std::nullopt;
}

auto identity_of(const SiteCost& site) {
  return std::tie(site.place.file, site.place.line, site.place.column, site.operation,
                  site.variable, site.space, site.bytes_each);
}

}  // namespace

void merge_into(Inspection& total, Inspection launch) {
  total.accesses += launch.accesses;
  total.uses_doubles |= launch.uses_doubles;
  total.depends_on_order |= launch.depends_on_order;
  for (const Place& place : launch.subgroup_uses) {
    if (std::ranges::count(total.subgroup_uses, place) == 0) total.subgroup_uses.push_back(place);
  }
  for (Finding& finding : launch.findings) {
    const bool is_known =
        std::any_of(total.findings.begin(), total.findings.end(), [&](const Finding& old) {
          return !is_error(old.kind) && old.title == finding.title && old.place == finding.place;
        });
    if (!is_known) total.findings.push_back(std::move(finding));
  }

  std::vector<SiteCost> all = std::exchange(total.costs, {});
  std::move(launch.costs.begin(), launch.costs.end(), std::back_inserter(all));
  std::stable_sort(all.begin(), all.end(), [](const SiteCost& a, const SiteCost& b) {
    return identity_of(a) < identity_of(b);
  });
  for (SiteCost& site : all) {
    if (total.costs.empty() || identity_of(total.costs.back()) != identity_of(site)) {
      total.costs.push_back(std::move(site));
      continue;
    }
    SiteCost& sum = total.costs.back();
    if (site.cost - site.ideal > sum.cost - sum.ideal) sum.worst_request = site.worst_request;
    sum.accesses += site.accesses;
    sum.requests += site.requests;
    sum.cost += site.cost;
    sum.ideal += site.ideal;
  }
}

void add_advice(Inspection& inspection, Backend backend) {
  std::ranges::stable_sort(inspection.findings, {},
                           [](const Finding& finding) { return severity_of(finding.kind); });
  std::vector<SiteCost> by_waste = inspection.costs;
  std::stable_sort(by_waste.begin(), by_waste.end(), [](const SiteCost& a, const SiteCost& b) {
    return a.cost - a.ideal > b.cost - b.ideal;
  });
  std::set<std::tuple<std::string, std::uint32_t, std::string>> advised;
  for (const SiteCost& site : by_waste) {
    std::optional<Finding> advice = advice_on(site, words(backend));
    if (!advice || !advised.emplace(site.place.file, site.place.line, advice->title).second)
      continue;
    advice->place = site.place;
    inspection.findings.push_back(*advice);
  }
}

}  // namespace lockstep::inspect
