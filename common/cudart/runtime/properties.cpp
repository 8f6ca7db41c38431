#include "cudart/runtime/properties.hpp"

#include <climits>
#include <thread>

namespace lockstep::cudart {

cudaDeviceProp device_properties() {
  constexpr const CardLimits& kCard = kEmulatedCard;
  // Programs divide by the clock rates and the bus width, so they have nominal values.
  return {
      .name = {"Lockstep emulator"},
      .totalGlobalMem = kCard.memory_bytes,
      .sharedMemPerBlock = kCard.shared_bytes,
      .sharedMemPerBlockOptin = kCard.shared_bytes_on_request,
      .sharedMemPerMultiprocessor = kCard.resident_shared_bytes,
      .totalConstMem = kCard.constant_bytes,
      .memPitch = INT_MAX,
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .major = kCard.capability / 10,
      .minor = kCard.capability % 10,
      .multiProcessorCount = static_cast<int>(std::max(1U, std::thread::hardware_concurrency())),
      .warpSize = kModelLanes,
      .regsPerBlock = kCard.resident_registers,
      .regsPerMultiprocessor = kCard.resident_registers,
      .maxThreadsPerBlock = kCard.group_threads,
      .maxThreadsDim = {kCard.group_size[0], kCard.group_size[1], kCard.group_size[2]},
      .maxGridSize = {kCard.groups[0], kCard.groups[1], kCard.groups[2]},
      .maxThreadsPerMultiProcessor = kCard.resident_threads,
      .maxBlocksPerMultiProcessor = kCard.resident_groups,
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
  return {.backend = Backend::cuda, .name = "a GPU", .limits = limits_of(kEmulatedCard)};
}

}  // namespace lockstep::cudart
