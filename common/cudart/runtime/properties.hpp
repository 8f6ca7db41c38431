#pragma once

#include <cuda_types.h>

#include "compute/device_info.hpp"

namespace lockstep::cudart {

/// The limits are those of kEmulatedCard. Each core stands for a multiprocessor.
cudaDeviceProp device_properties();

/// The same limits on launches, in the form that compute/ checks.
DeviceInfo device_limits();

}  // namespace lockstep::cudart
