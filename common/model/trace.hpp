#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/listing.hpp"

namespace lockstep::model {

/// A cache line has four sectors.
inline constexpr std::uint32_t kLineBytes = 128;

/// The sectors of one line that a request uses.
struct LineUse {
  std::uint64_t line = 0;
  /// A bit for each.
  std::uint8_t sectors = 0;
};

/// One access by one warp.
struct Request {
  /// In GroupTrace::uses. Only global and private memory have any.
  std::uint32_t first_use = 0;
  std::uint16_t uses = 0;
  std::uint8_t sectors = 0;
  /// The fewest that could hold the same bytes.
  std::uint8_t ideal_sectors = 0;
  /// Sectors of which only a part is used.
  std::uint8_t partial_sectors = 0;
  /// Through the banks. None if no lane takes part.
  std::uint8_t passes = 0;
  std::uint8_t ideal_passes = 0;
  /// Of an atomic: the lanes that queue for the busiest address.
  std::uint8_t turns = 0;
  Space space = Space::global;
};

/// One warp's way through one block of the listing.
struct Visit {
  std::uint32_t block = 0;
  /// In GroupTrace::requests, which has one for each access of the block.
  std::uint32_t first_request = 0;
  /// How many visits it stands for. Above 1 in a loop that was cut short.
  float weight = 1;
  std::uint8_t lanes = 0;
};

/// All that one group did.
struct GroupTrace {
  std::uint64_t group = 0;
  std::vector<std::vector<Visit>> warps;
  std::vector<Request> requests;
  std::vector<LineUse> uses;
  /// The blocks and accesses that single threads ran, which is what recording costs.
  std::uint64_t events = 0;
  /// How deeply loops that were cut short lie within each other; 0 if none was.
  std::uint32_t cut_depth = 0;
};

/// Calls `visitor(visit, instruction's index, request)` for each access that some lane made.
template <class Visitor>
void for_each_request(const Listing& listing, const GroupTrace& trace, Visitor visitor) {
  std::vector<std::vector<std::uint32_t>> accesses(listing.blocks.size());
  for (std::size_t block = 0; block < accesses.size(); ++block) {
    for (std::uint32_t i = listing.blocks[block].first; i < listing.blocks[block].end; ++i) {
      if (is_access(listing.instructions[i].pipe)) accesses[block].push_back(i);
    }
  }
  for (const std::vector<Visit>& warp : trace.warps) {
    for (const Visit& visit : warp) {
      if (visit.lanes == 0) continue;
      std::uint32_t request = visit.first_request;
      for (const std::uint32_t i : accesses[visit.block])
        visitor(visit, i, trace.requests[request++]);
    }
  }
}

}  // namespace lockstep::model
