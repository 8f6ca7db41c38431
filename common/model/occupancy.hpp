#pragma once

#include "findings/estimate.hpp"
#include "model/card.hpp"
#include "model/listing.hpp"

namespace lockstep::model {

/// Of one multiprocessor. Each has its own registers, and issues for its own warps.
inline constexpr std::uint32_t kSchedulers = 4;

/// How many groups fit on one multiprocessor. None do if they ask for too much shared memory.
Occupancy occupancy_of(const Card& card, const Listing& listing, const inspect::Geometry& geometry,
                       std::size_t shared_bytes);

}  // namespace lockstep::model
