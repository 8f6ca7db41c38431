#pragma once

#include "compute/device_info.hpp"
#include "support/files.hpp"

namespace lockstep {

/// Throws KernelError if a kernel, or a file that it includes, tests a macro that the inspector's
/// compiler and the device's may define differently. The two would then judge different code.
void refuse_unsteady_macros(const fs::path& file, const DeviceInfo& device);

}  // namespace lockstep
