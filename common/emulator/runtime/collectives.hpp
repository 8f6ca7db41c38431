#pragma once

#include <bit>
#include <span>

#include "emulator/abi.hpp"

namespace lockstep::emulator {

constexpr bool has_lane(std::uint64_t lanes, std::size_t lane) {
  return lane < kMaxLanes && ((lanes >> lane) & 1U) != 0;
}

template <class Visit>
void for_each_lane(std::uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// Replaces each active lane's value by its result of the ballot, match, broadcast, reduction or
/// scan that `flags` name.
void combine_lanes(std::span<std::uint64_t> values, std::uint64_t active, std::uint32_t flags,
                   std::uint32_t cluster_size);

}  // namespace lockstep::emulator
