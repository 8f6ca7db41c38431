#include "cudart/runtime/properties.hpp"

#include <climits>
#include <thread>

#include "cudart/runtime/kernels.hpp"

namespace lockstep::cudart {

cudaDeviceProp device_properties() {
  // Programs divide by the clock rates and the bus width, so they have nominal values.
  return {
      .name = {"Lockstep emulator"},
      .totalGlobalMem = AddressSpace::kCapacity,
      .sharedMemPerBlock = kSharedBytes,
      .sharedMemPerBlockOptin = kSharedBytesOnRequest,
      .sharedMemPerMultiprocessor = std::size_t{164} << 10,
      .totalConstMem = std::size_t{64} << 10,
      .memPitch = INT_MAX,
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .major = 8,
      .minor = 0,
      .multiProcessorCount = static_cast<int>(std::max(1U, std::thread::hardware_concurrency())),
      .warpSize = 32,
      .regsPerBlock = 65536,
      .regsPerMultiprocessor = 65536,
      .maxThreadsPerBlock = 1024,
      .maxThreadsDim = {1024, 1024, 64},
      .maxGridSize = {INT_MAX, 65535, 65535},
      .maxThreadsPerMultiProcessor = 2048,
      .maxBlocksPerMultiProcessor = 32,
      .memoryBusWidth = 64,
      .l2CacheSize = 1 << 20,
      .asyncEngineCount = 2,
      .concurrentKernels = 1,
      .canMapHostMemory = 1,
      .unifiedAddressing = 1,
      .managedMemory = 1,
      .concurrentManagedAccess = 1,
      .clockRate = 1'000'000,
      .memoryClockRate = 1'000'000,
      .deviceOverlap = 1};
}

DeviceInfo device_limits() {
  static const cudaDeviceProp properties = device_properties();
  const auto extent = [](const int(&axes)[3]) {
    return Extent{narrow<std::uint32_t>(axes[0]), narrow<std::uint32_t>(axes[1]),
                  narrow<std::uint32_t>(axes[2])};
  };
  return {.backend = Backend::cuda,
          .name = "a GPU",
          .limits = {extent(properties.maxGridSize), extent(properties.maxThreadsDim),
                     narrow<std::uint32_t>(properties.maxThreadsPerBlock)}};
}

}  // namespace lockstep::cudart
