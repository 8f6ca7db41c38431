#pragma once

#include "launch/kernel_run.hpp"
#include "launch/launch_spec.hpp"
#include "launch/trace.hpp"

namespace lockstep {

inline constexpr LaunchLimits kInspectLimits{kMaxInspectedBytes, kMaxInspectedThreads, SIZE_MAX,
                                             std::size_t{4} << 30};
inline constexpr LaunchLimits kRunLimits{kEmulatedCard.memory_bytes, std::uint64_t{1} << 36};
inline constexpr LaunchLimits kProfileLimits{kMaxEstimatedBytes, std::uint64_t{1} << 42,
                                             std::size_t{8} << 20};

/// Makes the launch in a worker process, and saves the buffers that were asked for. A kernel's
/// faults are among the result's findings. Throws InputError if the shape does not fit the device.
KernelRun run_kernel(const LaunchSpec& spec, DeviceOptions wanted);

/// Inspects the launch, and records one group. If the kernel does not run, the result has only
/// findings.
trace::Trace trace_kernel(const LaunchSpec& spec, DeviceOptions wanted,
                          const trace::Request& request);

/// Estimates the launch on the request's cards. A fault of the kernel is in the result.
KernelRun profile_kernel(const LaunchSpec& spec, const FileRequest& request);

}  // namespace lockstep
