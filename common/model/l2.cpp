#include "model/l2.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace lockstep::model {
namespace {

/// The chance that a piece is still there after `bytes` of others. Sets fill unevenly, and the two
/// halves of a large L2 keep copies of each other's data, so the fall starts early.
double survival(const Card& card, double bytes) {
  return std::clamp((1.25 - (bytes / card.l2_bytes)) / 0.625, 0.0, 1.0);
}

/// The share of the groups that have no neighbour `distance` before them along the same axis.
double share_at_edge(const inspect::Geometry& geometry, std::uint64_t distance) {
  double span = 1;
  for (const std::uint32_t groups : geometry.groups) {
    span *= groups;
    if (2 * static_cast<double>(distance) <= span) break;
  }
  return static_cast<double>(distance) / span;
}

}  // namespace

L2Misses l2_misses(const Card& card, const Listing& listing, const inspect::Geometry& geometry,
                   const Sample& sample, double resident, double buffer_bytes) {
  std::map<std::uint64_t, double> by_distance;
  double beyond = 0;
  for (const FirstUse& use : sample.first_uses) {
    by_distance[use.distance] += use.bytes;
    beyond += use.bytes;
  }
  // Each group in between brings in what it shares with no nearer one.
  for (auto& [distance, value] : by_distance) {
    const auto groups = static_cast<double>(distance);
    const double hit = std::max(1 - (groups / resident), survival(card, groups * beyond));
    if (distance != 0) beyond -= value;
    value = distance == 0 ? 1 : 1 - (hit * (1 - share_at_edge(geometry, distance)));
  }

  L2Misses misses{std::vector<double>(listing.instructions.size())};
  std::vector<double> all(listing.instructions.size());
  double moved = 0;
  double written = 0;
  for (const FirstUse& use : sample.first_uses) {
    const double bytes = use.bytes * by_distance[use.distance];
    misses.share[use.instruction] += bytes;
    all[use.instruction] += use.bytes;
    moved += bytes;
    if (listing.instructions[use.instruction].pipe != Pipe::load) written += bytes;
  }
  const double footprint = std::min(moved * sample.typical_groups, buffer_bytes);
  for (std::size_t i = 0; i < all.size(); ++i) {
    // Which of two accesses comes first to a piece depends on the order of the warps.
    const double share =
        all[i] > 0 ? misses.share[i] / all[i] : moved / std::max(1.0, beyond + moved);
    misses.share[i] = share * (1 - survival(card, footprint));
  }
  const double writes = moved > 0 ? written / moved : 0;
  misses.memory_rate = std::lerp(card.memory_copy_rate,
                                 writes < 0.5 ? card.memory_read_rate : card.memory_write_rate,
                                 std::pow((2 * writes) - 1, 2));
  return misses;
}

}  // namespace lockstep::model
