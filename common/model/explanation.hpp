#pragma once

#include "model/launch_time.hpp"

// Puts a launch's time into words: what bounds it, and what would help most.

namespace lockstep::model {

/// A part of the card that can be the bound.
struct Unit {
  /// As in LaunchEstimate::bound.
  std::string_view word;
  std::vector<Resource> resources;
  double busy = 0;
};

Unit busiest_unit(const LaunchTime& time);

/// Sets the bound, the reason and how busy each unit is.
void explain(LaunchEstimate& estimate, const Card& card, const SampledLaunch& launch,
             const LaunchTime& time);

/// Times the launch again as it would be after each change that applies.
Change best_change(const LaunchEstimate& estimate, const Card& card, const SampledLaunch& launch,
                   const LaunchTime& time);

}  // namespace lockstep::model
