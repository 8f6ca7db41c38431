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

/// One group's reads of one variable, or its writes, in bytes.
struct Stream {
  /// The sectors that it touches, those that the group before it also does, and those from DRAM.
  double asked = 0;
  double asked_by_neighbour = 0;
  double missed = 0;
  /// What its lanes read or write, with repeats.
  double used = 0;
};

double bytes_of(const FirstUse& use) {
  return static_cast<double>(use.weight) * kSectorBytes * (use.is_alone ? 2 : 1);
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

L2Misses l2_misses(const Card& card, const inspect::KernelModel& code, const Listing& listing,
                   const inspect::Geometry& geometry, const Sample& sample, double resident,
                   double buffer_bytes) {
  std::map<std::uint64_t, double> by_distance;
  double beyond = 0;
  for (const FirstUse& use : sample.first_uses) {
    by_distance[use.distance] += bytes_of(use);
    beyond += bytes_of(use);
  }
  // Each group in between brings in what it shares with no nearer one.
  for (auto& [distance, value] : by_distance) {
    const auto groups = static_cast<double>(distance);
    const double hit = std::max(1 - (groups / resident), survival(card, groups * beyond));
    if (distance != 0) beyond -= value;
    value = distance == 0 ? 1 : 1 - (hit * (1 - share_at_edge(geometry, distance)));
  }

  // Which access of a variable comes first to a sector depends on the order of the warps, so all
  // its reads share one figure, and all its writes another.
  const auto stream_of = [&](std::size_t i) {
    const Instruction& access = listing.instructions[i];
    return std::pair(code.sites[access.site].variable, access.pipe == Pipe::load);
  };
  std::map<std::pair<inspect::VariableId, bool>, Stream> streams;
  for (const FirstUse& use : sample.first_uses) {
    Stream& stream = streams[stream_of(use.instruction)];
    const double asked =
        static_cast<double>(use.weight) * kSectorBytes * (use.is_alone_in_group ? 2 : 1);
    stream.missed += bytes_of(use) * by_distance[use.distance];
    stream.asked += asked;
    stream.asked_by_neighbour += use.distance == 1 ? asked : 0;
  }
  for (std::size_t i = 0; i < listing.instructions.size(); ++i) {
    if (!is_access(listing.instructions[i].pipe) || sample.accesses[i].space != Space::global)
      continue;
    streams[stream_of(i)].used += sample.accesses[i].lanes *
                                  code.sites[listing.instructions[i].site].bytes /
                                  sample.typical_groups;
  }
  double moved = 0;
  double written = 0;
  for (auto& [key, stream] : streams) {
    // Groups that are narrower than a sector take turns to be its first user.
    if (stream.asked_by_neighbour > 0.9 * stream.asked && stream.used <= stream.asked / 2)
      stream.missed = std::max(stream.missed, stream.used);
    moved += stream.missed;
    written += key.second ? 0 : stream.missed;
  }
  const double gone = 1 - survival(card, std::min(moved * sample.typical_groups, buffer_bytes));
  L2Misses misses{std::vector<double>(listing.instructions.size())};
  for (std::size_t i = 0; i < misses.share.size(); ++i) {
    if (!is_access(listing.instructions[i].pipe)) continue;
    const Stream& stream = streams[stream_of(i)];
    misses.share[i] = gone * (stream.asked > 0 ? stream.missed / stream.asked : 1);
  }
  const double writes = moved > 0 ? written / moved : 0;
  misses.memory_rate = std::lerp(card.memory_copy_rate,
                                 writes < 0.5 ? card.memory_read_rate : card.memory_write_rate,
                                 std::pow((2 * writes) - 1, 2));
  return misses;
}

void coalesce(L2Misses& misses, const Listing& listing, const Sample& sample, Pipe pipe) {
  std::vector<double> sectors(misses.share.size());
  for (const FirstUse& use : sample.first_uses)
    sectors[use.instruction] +=
        use.weight * sample.typical_groups * (use.is_alone_in_group ? 2 : 1);
  for (std::size_t i = 0; i < sectors.size(); ++i) {
    if (sectors[i] > 0 && listing.instructions[i].pipe == pipe)
      misses.share[i] = std::min(misses.share[i], sample.accesses[i].ideal_sectors / sectors[i]);
  }
}

}  // namespace lockstep::model
