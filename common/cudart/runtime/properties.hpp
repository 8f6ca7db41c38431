#pragma once

#include <cuda_types.h>

#include "compute/device_info.hpp"
#include "model/card.hpp"

namespace lockstep::cudart {

/// The limits are those of kEmulatedCard. Each core stands for a multiprocessor.
/// The card that --gpu names, or else one with the emulator's own limits.
const model::Card& emulated_card();

cudaDeviceProp device_properties();

/// The same limits on launches, in the form that compute/ checks.
DeviceInfo device_limits();

}  // namespace lockstep::cudart
