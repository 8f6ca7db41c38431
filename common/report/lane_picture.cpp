#include "report/lane_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace lockstep {
namespace {

constexpr double kLeft = 52;
constexpr double kCell = 22;
constexpr double kBoxHeight = 18;
constexpr double kLowerRow = 62;

/// A box of the lower row, and how much of it is put to good use.
struct Target {
  double left = 0;
  double width = 0;
  std::string label;
  bool is_wasteful = false;
};

std::string box(double left, double top, double width, std::string_view fill,
                const std::string& label) {
  return fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" rx="3" fill="{}"/>)"
                     R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                     left + 1, top, width - 2, kBoxHeight, fill, left + (width / 2), top + 13,
                     label);
}

/// Which sector, bank, address or direction an entry of the request falls in.
std::int64_t target_of(const SiteCost& site, std::int64_t offset) {
  if (site.operation == Operation::branch || site.operation == Operation::atomic) return offset;
  return site.space == Space::shared ? offset / kBankBytes % kBanks : offset / kSectorBytes;
}

std::string_view row_name(const SiteCost& site) {
  if (site.operation == Operation::branch) return "path";
  if (site.operation == Operation::atomic) return "element";
  return site.space == Space::shared ? "bank" : "sector";
}

std::map<std::int64_t, Target> targets_of(const SiteCost& site) {
  std::map<std::int64_t, std::multiset<std::int64_t>> offsets;
  for (const std::int64_t offset : site.worst_request) {
    if (offset >= 0) offsets[target_of(site, offset)].insert(offset);
  }
  const bool is_banks = row_name(site) == "bank";
  for (std::int64_t bank = 0; is_banks && bank < kBanks; ++bank) offsets[bank];

  std::map<std::int64_t, Target> targets;
  const double width = kCell * kModelLanes / static_cast<double>(offsets.size());
  for (const auto& [id, hits] : offsets) {
    const std::size_t distinct = std::set(hits.begin(), hits.end()).size();
    Target target{kLeft + (width * static_cast<double>(targets.size())), width, std::to_string(id)};
    if (site.operation == Operation::atomic) {
      target.label = std::to_string(id / site.bytes_each);
      target.is_wasteful = hits.size() > 1;
    } else if (site.operation == Operation::branch) {
      target.is_wasteful = offsets.size() > 1;
    } else {
      target.is_wasteful = site.cost > site.ideal &&
                           (is_banks ? distinct > 1 : distinct * site.bytes_each < kSectorBytes);
    }
    if (static_cast<double>(target.label.size()) * 6 > width) target.label.clear();
    targets[id] = target;
  }
  return targets;
}

}  // namespace

std::string lane_picture_svg(const SiteCost& site) {
  const std::map<std::int64_t, Target> targets = targets_of(site);
  std::string svg =
      fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="Which {} each lane takes">)"
                  R"(<text y="17">lane</text><text y="{}">{}</text>)",
                  kLeft + (kCell * kModelLanes), kLowerRow + kBoxHeight + 4, row_name(site),
                  kLowerRow + 13, row_name(site));
  for (std::size_t lane = 0; lane < site.worst_request.size(); ++lane) {
    const std::int64_t offset = site.worst_request[lane];
    const double left = kLeft + (kCell * static_cast<double>(lane));
    svg += box(left, 4, kCell, offset < 0 ? "#8882" : "#48d6", std::to_string(lane));
    if (offset < 0) continue;
    const Target& target = targets.at(target_of(site, offset));
    const double within = row_name(site) == "sector"
                              ? (static_cast<double>(offset % kSectorBytes) + 2) / kSectorBytes
                              : 0.5;
    svg += fmt::format(
        R"(<path d="M{:.1f} {} L{:.1f} {}" stroke="#48d"><title>byte {}</title></path>)",
        left + (kCell / 2), 4 + kBoxHeight, target.left + (target.width * within), kLowerRow,
        offset);
  }
  for (const auto& [id, target] : targets) {
    svg += box(target.left, kLowerRow, target.width, target.is_wasteful ? "#e907" : "#3a55",
               target.label);
  }
  return svg + "</svg>";
}

}  // namespace lockstep
