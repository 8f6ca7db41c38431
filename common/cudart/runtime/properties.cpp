#include "cudart/runtime/properties.hpp"
#include "host/build/report.hpp"

#include <climits>
#include <thread>

namespace lockstep::cudart {

const model::Card& emulated_card() {
  static const model::Card card = [] {
    const std::vector<std::string> names = RunSettings::from_environment().estimates.cards;
    if (!names.empty()) return model::load_card(names.front());
    // Programs divide by the clock rate, so it has a nominal value.
    return model::Card{
        .multiprocessors = static_cast<double>(std::max(1U, std::thread::hardware_concurrency())),
        .clock_hz = 1e9,
        .l2_bytes = 1 << 20};
  }();
  return card;
}

cudaDeviceProp device_properties() {
  const model::Card& card = emulated_card();
  const CardLimits& limits = card.limits;
  return {
      .name = {"Lockstep emulator"},
      .totalGlobalMem = limits.memory_bytes,
      .sharedMemPerBlock = limits.shared_bytes,
      .sharedMemPerBlockOptin = limits.shared_bytes_on_request,
      .sharedMemPerMultiprocessor = limits.resident_shared_bytes,
      .totalConstMem = limits.constant_bytes,
      .memPitch = INT_MAX,
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .major = static_cast<int>(limits.capability / 10),
      .minor = static_cast<int>(limits.capability % 10),
      .multiProcessorCount = static_cast<int>(card.multiprocessors),
      .warpSize = kModelLanes,
      .regsPerBlock = static_cast<int>(limits.resident_registers),
      .regsPerMultiprocessor = static_cast<int>(limits.resident_registers),
      .maxThreadsPerBlock = static_cast<int>(limits.group_threads),
      .maxThreadsDim = {kEmulatedCard.group_size[0], kEmulatedCard.group_size[1],
                        kEmulatedCard.group_size[2]},
      .maxGridSize = {kEmulatedCard.groups[0], kEmulatedCard.groups[1], kEmulatedCard.groups[2]},
      .maxThreadsPerMultiProcessor = static_cast<int>(limits.resident_threads),
      .maxBlocksPerMultiProcessor = static_cast<int>(limits.resident_groups),
      .maxTexture1D = 131072,
      .maxTexture2D = {131072, 65536},
      .maxTexture3D = {16384, 16384, 16384},
      .memoryBusWidth = 64,
      .l2CacheSize = static_cast<int>(card.l2_bytes),
      .asyncEngineCount = 2,
      .concurrentKernels = 1,
      .streamPrioritiesSupported = 1,
      .canMapHostMemory = 1,
      .unifiedAddressing = 1,
      .managedMemory = 1,
      .concurrentManagedAccess = 1,
      .cooperativeLaunch = 1,
      .maxTexture1DLayered = {32768, 2048},
      .maxTexture2DLayered = {32768, 32768, 2048},
      .surfaceAlignment = 512,
      .memoryPoolsSupported = 1,
      .computePreemptionSupported = 1,
      .persistingL2CacheMaxSize = static_cast<int>(card.l2_bytes * 3 / 4),
      .accessPolicyMaxWindowSize = 128 << 20,
      .globalL1CacheSupported = 1,
      .localL1CacheSupported = 1,
      .clockRate = static_cast<int>(card.clock_hz / 1000),
      .memoryClockRate = 1'000'000,
      .deviceOverlap = 1};
}

DeviceInfo device_limits() {
  return {.backend = Backend::cuda, .name = "a GPU", .limits = limits_of(kEmulatedCard)};
}

}  // namespace lockstep::cudart
