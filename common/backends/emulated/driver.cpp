#include "compute/driver.hpp"

#include <thread>

#include "backends/emulated/device.hpp"
#include "support/errors.hpp"

namespace lockstep::emulated {
namespace {

/// The limits are those of NVIDIA's cards, so that what runs here runs there.
DeviceInfo describe(Backend backend, std::uint32_t subgroup_size) {
  const std::uint32_t groups_down = backend == Backend::opencl ? 0x7FFFFFFF : 65535;
  return {
      .backend = backend,
      .id = "emulator",
      .name = "Lockstep emulator",
      .driver = "LLVM 19 on this processor",
      .kind = DeviceKind::emulator,
      .limits = {.groups = {0x7FFFFFFF, groups_down, groups_down},
                 .group_size = {1024, 1024, 64},
                 .group_threads = 1024,
                 .shared_bytes = std::size_t{48} << 10,
                 .buffer_bytes = (std::size_t{4} << 30) - 1,
                 .offset_alignment = 16},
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
    return std::make_unique<EmulatedDevice>(describe(backend, options.subgroup_size), options);
  }
};

}  // namespace
}  // namespace lockstep::emulated

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::emulated::EmulatorDriver driver;
  return &driver;
}
