#pragma once

#include <array>
#include <cstdint>

#include "findings/card.hpp"

// What one access by a warp costs. The inspector and the virtual GPU both count with these.

namespace lockstep::inspect {

inline constexpr std::uint32_t kIdleLane = ~0U;
/// Each lane's byte offset, or kIdleLane.
using LaneOffsets = std::array<std::uint32_t, kModelLanes>;

struct Price {
  std::uint32_t cost = 0;
  /// The least that the same work could cost.
  std::uint32_t ideal = 0;
};

/// For accesses of `bytes` each.
Price price_sectors(const LaneOffsets& offsets, std::uint32_t bytes);
Price price_banks(const LaneOffsets& offsets, std::uint32_t bytes);
/// For an atomic: the lanes that queue for the busiest address.
Price price_turns(const LaneOffsets& offsets);

}  // namespace lockstep::inspect
