#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compute/device.hpp"

namespace lockstep {

inline constexpr std::uint64_t kDefaultMaxSteps = 50'000'000;
inline constexpr std::string_view kEmulatorDriver = "emulated";

struct DeviceOptions {
  /// An id, "gpu", "cpu", "emulator" or part of a name. Empty takes the best there is.
  std::string selector;
  /// Run on the emulator and watch every access.
  bool inspect = false;
  /// Of the emulator, for OpenCL and GLSL: 8, 32 or 64.
  std::uint32_t subgroup_size = 32;
  /// Loop iterations that one inspected group may take before it counts as hung.
  std::uint64_t max_steps = kDefaultMaxSteps;
  /// Prefer a short compile to fast code.
  bool quick_compile = false;
  /// Turn on Vulkan's core and synchronization validation. Any message becomes a MachineError.
  bool validate = false;
  /// How long an isolated device may take over one call.
  double timeout_seconds = 20;
  /// Gives the emulator the limits and the multiprocessors of this card of the virtual GPU.
  std::string card;
  /// The emulator is opened for Device::estimate(), and compiles kernels for that first.
  bool estimates = false;
  /// Without `inspect`: the emulator tries a few groups of each launch under the inspector first.
  bool inspects_samples = false;
};

/// One way to reach devices. Both calls throw Unavailable, with a remedy, if there are none.
class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  virtual std::vector<DeviceInfo> devices(Backend backend) = 0;
  /// Opens devices(backend)[index].
  virtual std::unique_ptr<Device> open(Backend backend, std::size_t index,
                                       const DeviceOptions& options) = 0;
};

/// Loads lib/liblockstep_NAME.so, which defines `extern "C" Driver* lockstep_driver()`.
Driver& load_driver(std::string_view name);

/// Whether this installation has the emulator, and so the inspector.
bool emulator_installed();

/// The drivers to try for a request, best first.
std::vector<std::string> drivers_for(Backend backend, const DeviceOptions& options);

/// Opens the best of one driver's devices that `options.selector` matches, in this process.
std::unique_ptr<Device> open_with_driver(std::string_view driver, Backend backend,
                                         const DeviceOptions& options);

/// Tries `open` with each of drivers_for() until one is available.
using DriverOpener = std::unique_ptr<Device>(std::string_view, Backend, const DeviceOptions&);
std::unique_ptr<Device> open_device(Backend backend, const DeviceOptions& options = {},
                                    DriverOpener* open = open_with_driver);

}  // namespace lockstep
