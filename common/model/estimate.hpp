#pragma once

#include "model/launch_time.hpp"

namespace lockstep::model {

/// A card's names and roofline, with no launches yet.
Estimate blank_estimate(const Card& card);

/// Throws KernelError if the card cannot run the launch.
LaunchEstimate estimate_launch(const Card& card, const SampledLaunch& launch, bool advises);

/// A copy or a fill that the driver does, within the card's memory.
LaunchEstimate estimate_transfer(const Card& card, std::string name, double read_bytes,
                                 double written_bytes);

/// The accesses of the compiled code over the whole launch, in the inspector's terms.
std::vector<SiteCost> compiled_costs(const SampledLaunch& launch);

}  // namespace lockstep::model
