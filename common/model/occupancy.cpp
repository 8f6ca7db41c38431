#include "model/occupancy.hpp"

#include <algorithm>

namespace lockstep::model {

Occupancy occupancy_of(const Card& card, const Listing& listing, const inspect::Geometry& geometry,
                       std::size_t shared_bytes) {
  // Registers are given out eight a thread at a time, from one file for each of four schedulers.
  constexpr std::uint32_t kRegisterStep = 8;
  constexpr std::uint32_t kMostRegisters = 255;
  const CardLimits& limits = card.limits;
  const std::uint32_t warps = (geometry.group_threads() + kModelLanes - 1) / kModelLanes;
  const std::uint32_t file = limits.resident_registers / kSchedulers / kModelLanes;
  const std::uint32_t must_fit = ((warps * listing.least_groups) + kSchedulers - 1) / kSchedulers;
  const std::uint32_t allowed =
      std::max(kRegisterStep, file / must_fit / kRegisterStep * kRegisterStep);

  // A compiler finds a few registers to save if that lets another warp in.
  constexpr double kSaving = 0.92;
  const std::uint32_t tighter =
      file / ((file / std::max(listing.registers, 1U)) + 1) / kRegisterStep * kRegisterStep;
  const std::uint32_t wanted = tighter >= kSaving * listing.registers ? tighter : listing.registers;

  Occupancy occupancy{.groups = UINT32_MAX,
                      .registers = std::min({wanted, allowed, kMostRegisters}),
                      .shared_bytes = shared_bytes};
  const std::uint32_t given =
      (occupancy.registers + kRegisterStep - 1) / kRegisterStep * kRegisterStep;
  const std::size_t taken = shared_bytes + static_cast<std::size_t>(card.reserved_shared_bytes);
  const auto limit = [&](const char* name, std::size_t groups) {
    if (groups >= occupancy.groups) return;
    occupancy.groups = static_cast<std::uint32_t>(groups);
    occupancy.limit = name;
  };
  limit("threads", limits.resident_threads / kModelLanes / warps);
  limit("groups", limits.resident_groups);
  limit("registers", file / given * kSchedulers / warps);
  limit("shared memory", shared_bytes > limits.shared_bytes_on_request
                             ? 0
                             : limits.resident_shared_bytes / std::max<std::size_t>(taken, 1));
  occupancy.share =
      static_cast<double>(occupancy.groups * warps * kModelLanes) / limits.resident_threads;
  occupancy.waves = static_cast<double>(geometry.group_count()) /
                    (std::max(occupancy.groups, 1U) * card.multiprocessors);
  return occupancy;
}

}  // namespace lockstep::model
