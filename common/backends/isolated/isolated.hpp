#pragma once

#include "compute/driver.hpp"

namespace lockstep {

/// Like open_device(), but the device lives in a worker process. A kernel that crashes or passes
/// the timeout costs only that process, and becomes a KernelError.
std::unique_ptr<Device> open_isolated(Backend backend, const DeviceOptions& options = {});

/// One driver's devices, asked of a worker. Throws Unavailable, with a remedy, if it has none.
std::vector<DeviceInfo> list_devices(std::string_view driver, Backend backend);

/// The worker's side: answers the parent until it goes away.
[[noreturn]] void serve_parent();

}  // namespace lockstep
