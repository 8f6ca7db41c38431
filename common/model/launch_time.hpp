#pragma once

#include "findings/estimate.hpp"
#include "model/multiprocessor.hpp"

namespace lockstep::model {

/// A launch as far as it is known without a card.
struct SampledLaunch {
  std::string kernel;
  const inspect::KernelModel* code = nullptr;
  const Listing* listing = nullptr;
  inspect::Geometry geometry;
  std::size_t shared_bytes = 0;
  /// Of all the buffers that it was given.
  double buffer_bytes = 0;
  Sample sample;
  /// The steps of warps that may be played through for one timing.
  std::uint64_t step_budget = 0;
};

/// One launch on one card, or on a card and a kernel that are a little different.
struct LaunchTime {
  Schedule schedule;
  Playback playback;
  /// Of the busiest multiprocessor.
  double groups_each = 0;
  /// Without the launch's own overhead: all of it, and what atomics on one address and handing out
  /// the groups would take alone.
  double cycles = 0;
  double atomic_cycles = 0;
  double starting_cycles = 0;
  double seconds = 0;

  /// The share of `cycles` for which a resource of the busiest multiprocessor is in use.
  [[nodiscard]] double busy(Resource resource) const;
};

LaunchTime time_launch(const Card& card, const SampledLaunch& launch, const Occupancy& occupancy,
                       Relief relief = {});

}  // namespace lockstep::model
