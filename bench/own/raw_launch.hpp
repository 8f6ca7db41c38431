#pragma once

#include <functional>

#include "compute/kernel.hpp"

// Launches written straight to each API, as a careful program would write them: all that can be
// made once is. Each runs bench/kernels/multiply_add with no rounds, on one group.

namespace lockstep::bench {

inline constexpr std::uint32_t kRawGroupSize = 64;

/// Is given a function that submits so many launches, one after another, and waits for them.
using RawUser = std::function<void(const std::function<void(int launches)>&)>;

/// Each takes the first device that has this name.
void with_raw_opencl(const KernelSource& source, const std::string& device, const RawUser& use);
void with_raw_vulkan(const KernelSource& source, const std::string& device, const RawUser& use);
/// Takes the context that the CUDA backend has made current.
void with_raw_cuda(const KernelSource& source, int card, const RawUser& use);

}  // namespace lockstep::bench
