#include "compute/driver.hpp"

#include <thread>

#include "backends/emulated/device.hpp"
#include "model/card.hpp"
#include "support/errors.hpp"

namespace lockstep::emulated {
namespace {

/// The limits are those of NVIDIA's cards, so that what runs here runs there.
DeviceInfo describe(Backend backend, std::uint32_t subgroup_size) {
  Limits limits = limits_of(kEmulatedCard);
  // OpenCL counts threads and not groups, and has no smaller limit along y and z.
  if (backend == Backend::opencl) limits.groups.y = limits.groups.z = limits.groups.x;
  return {
      .backend = backend,
      .id = "emulator",
      .name = "Lockstep emulator",
      .driver = "LLVM 19 on this processor",
      .kind = DeviceKind::emulator,
      .limits = limits,
      .features = {.doubles = true, .int64 = true, .subgroups = true},
      .subgroup_size = backend == Backend::cuda ? kModelLanes : subgroup_size,
      .compute_units = std::thread::hardware_concurrency(),
  };
}

class EmulatorDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices(Backend backend) override {
    return {describe(backend, kModelLanes)};
  }

  std::unique_ptr<Device> open(Backend backend, std::size_t /*index*/,
                               const DeviceOptions& options) override {
    if (options.subgroup_size != 8 && options.subgroup_size != 32 && options.subgroup_size != 64) {
      throw InputError("the emulator's subgroups have 8, 32 or 64 lanes.");
    }
    DeviceInfo info = describe(backend, options.subgroup_size);
    if (!options.card.empty()) {
      const model::Card card = model::load_card(options.card);
      info.limits.shared_bytes_on_request = card.limits.shared_bytes_on_request;
      info.compute_units = static_cast<std::uint32_t>(card.multiprocessors);
      info.cache_bytes = static_cast<std::size_t>(card.l2_bytes);
      if (options.estimates) {
        info.name = card.title;
        info.limits.buffer_bytes = kMaxEstimatedBytes;
      }
    }
    return std::make_unique<EmulatedDevice>(std::move(info), options);
  }
};

}  // namespace
}  // namespace lockstep::emulated

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::emulated::EmulatorDriver driver;
  return &driver;
}
