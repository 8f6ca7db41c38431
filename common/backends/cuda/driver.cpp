#include "compute/driver.hpp"

#include <fmt/core.h>

#include "backends/cuda/device.hpp"
#include "backends/cuda/fit.hpp"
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

int capability_of(int card) {
  return narrow<int>((attribute_of(card, kCapabilityMajor) * 10) +
                     attribute_of(card, kCapabilityMinor));
}

int driver_version() {
  int version = 0;
  api().driver_version(&version);
  return version;
}

DeviceInfo describe(std::size_t index) {
  const int card = card_at(index);
  std::array<char, 256> name{};
  api().device_name(name.data(), name.size(), card);
  std::size_t memory_bytes = 0;
  api().total_memory(&memory_bytes, card);
  const auto extent = [&](int x) {
    return Extent{attribute_of(card, x), attribute_of(card, x + 1), attribute_of(card, x + 2)};
  };
  return {
      .backend = Backend::cuda,
      .id = fmt::format("cuda:{}", index),
      .name = name.data(),
      .driver = fmt::format("CUDA {}, NVRTC {}", version_text(driver_version()),
                            version_text(nvrtc_version())),
      .kind = attribute_of(card, kIntegrated) != 0 ? DeviceKind::integrated_gpu : DeviceKind::gpu,
      .limits = {.groups = extent(kMaxGridDimX),
                 .group_size = extent(kMaxBlockDimX),
                 .group_threads = attribute_of(card, kMaxThreadsPerBlock),
                 .shared_bytes = attribute_of(card, kMaxSharedMemoryPerBlock),
                 .buffer_bytes = memory_bytes,
                 .offset_alignment = kVectorAlignment,
                 .shared_bytes_on_request = attribute_of(card, kMaxSharedMemoryOnRequest)},
      .features = {.doubles = true, .int64 = true, .subgroups = true},
      .subgroup_size = attribute_of(card, kWarpSize),
      .compute_units = attribute_of(card, kMultiprocessorCount),
      .pci_address = pci_address_of(attribute_of(card, kPciDomain), attribute_of(card, kPciBus),
                                    attribute_of(card, kPciDevice)),
      .cache_bytes = attribute_of(card, kCacheBytes),
  };
}

std::string misfit_of_card(std::size_t index) {
  return misfit_of({describe(index).name, capability_of(card_at(index)), driver_version(),
                    nvrtc_version(), nvrtc_architectures()});
}

/// Whatever else is wrong with the toolkit or the card shows here, and not in a learner's kernel.
void try_empty_kernel(Device& device) {
  try {
    device.compile({.file = "an empty kernel", .text = "__global__ void empty() {}"});
  } catch (const std::runtime_error& error) {
    throw Misfit(
        fmt::format("{} ({}) cannot build even an empty kernel, so the toolkit or the driver needs "
                    "to be installed again. It says: {}",
                    device.info().name, device.info().driver, error.what()));
  }
}

class CudaDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices(Backend /*backend*/) override {
    int count = 0;
    const int started = api().init.unchecked(0);
    if (const std::string misfit = misfit_at_start(started); !misfit.empty()) throw Misfit(misfit);
    if (started == 0) api().device_count(&count);
    if (count == 0) {
      throw Unavailable("the NVIDIA driver found no GPU. Run nvidia-smi to see why.");
    }
    std::vector<DeviceInfo> found;
    bool any_fits = false;
    while (std::ssize(found) < count) {
      any_fits |= misfit_of_card(found.size()).empty();
      found.push_back(describe(found.size()));
    }
    if (!any_fits) throw Misfit(misfit_of_card(0));
    return found;
  }

  std::unique_ptr<Device> open(Backend /*backend*/, std::size_t index,
                               const DeviceOptions& /*options*/) override {
    if (const std::string misfit = misfit_of_card(index); !misfit.empty()) throw Misfit(misfit);
    const int card = card_at(index);
    auto device = std::make_unique<CudaDevice>(describe(index), card, capability_of(card));
    try_empty_kernel(*device);
    return device;
  }
};

}  // namespace
}  // namespace lockstep::cuda

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::cuda::CudaDriver driver;
  return &driver;
}
