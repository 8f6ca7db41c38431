#include "compute/driver.hpp"

#include <fmt/core.h>

#include "backends/cuda/device.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "support/errors.hpp"

namespace lockstep::cuda {
namespace {

// The widest load, that of a float4.
constexpr std::size_t kVectorAlignment = 16;

int card_at(std::size_t index) {
  int card = 0;
  api().get_device(&card, narrow<int>(index));
  return card;
}

std::uint32_t attribute_of(int card, int attribute) {
  int value = 0;
  api().device_attribute(&value, attribute, card);
  return narrow<std::uint32_t>(value);
}

DeviceInfo describe(std::size_t index) {
  const int card = card_at(index);
  std::array<char, 256> name{};
  api().device_name(name.data(), name.size(), card);
  int version = 0;
  api().driver_version(&version);
  std::size_t memory_bytes = 0;
  api().total_memory(&memory_bytes, card);
  const auto extent = [&](int x) {
    return Extent{attribute_of(card, x), attribute_of(card, x + 1), attribute_of(card, x + 2)};
  };
  return {
      .backend = Backend::cuda,
      .id = fmt::format("cuda:{}", index),
      .name = name.data(),
      .driver =
          fmt::format("CUDA {}.{}, NVRTC {}", version / 1000, version % 1000 / 10, nvrtc_version()),
      .kind = attribute_of(card, kIntegrated) != 0 ? DeviceKind::integrated_gpu : DeviceKind::gpu,
      .limits = {.groups = extent(kMaxGridDimX),
                 .group_size = extent(kMaxBlockDimX),
                 .group_threads = attribute_of(card, kMaxThreadsPerBlock),
                 .shared_bytes = attribute_of(card, kMaxSharedMemoryPerBlock),
                 .buffer_bytes = memory_bytes,
                 .offset_alignment = kVectorAlignment},
      .features = {.doubles = true, .int64 = true, .subgroups = true},
      .subgroup_size = attribute_of(card, kWarpSize),
      .compute_units = attribute_of(card, kMultiprocessorCount),
      .pci_address = pci_address_of(attribute_of(card, kPciDomain), attribute_of(card, kPciBus),
                                    attribute_of(card, kPciDevice)),
  };
}

class CudaDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices(Backend /*backend*/) override {
    int count = 0;
    if (api().init.unchecked(0) == 0) api().device_count(&count);
    if (count == 0) {
      throw Unavailable("the NVIDIA driver found no GPU. Run nvidia-smi to see why.");
    }
    std::vector<DeviceInfo> found;
    while (std::ssize(found) < count) found.push_back(describe(found.size()));
    return found;
  }

  std::unique_ptr<Device> open(Backend /*backend*/, std::size_t index,
                               const DeviceOptions& /*options*/) override {
    const int card = card_at(index);
    const auto capability =
        (attribute_of(card, kCapabilityMajor) * 10) + attribute_of(card, kCapabilityMinor);
    return std::make_unique<CudaDevice>(describe(index), card, narrow<int>(capability));
  }
};

}  // namespace
}  // namespace lockstep::cuda

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::cuda::CudaDriver driver;
  return &driver;
}
