#pragma once

#include "compute/batch.hpp"
#include "compute/device_info.hpp"

namespace lockstep {

/// Refuses what some drivers would run anyway. Throws KernelError (bad-launch) for a launch that
/// does not fit its kernel or the device, and InputError for a bad region.
void validate(const Batch& batch, const DeviceInfo& device);

/// Why the device cannot run this shape, as a sentence; "" if it can.
std::string shape_fault(const LaunchShape& shape, const DeviceInfo& device);

/// The launch's arguments in the order of its kernel's parameters, followed in CUDA by the size
/// of dynamic shared memory if the launch gives one.
std::vector<Argument> in_parameter_order(const Launch& launch, Backend backend);

}  // namespace lockstep
