#include "compute/driver.hpp"

#include <fmt/core.h>
#include <cstdlib>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/library.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::filesystem::path module_of(std::string_view driver) {
  return installation_root() / "lib" / fmt::format("liblockstep_{}.so", driver);
}

bool matches(const DeviceInfo& device, const std::string& selector) {
  if (selector == "gpu") return device.is_gpu();
  if (selector == "cpu") return !device.is_gpu();
  return selector == device.id || contains(lowercase(device.name), selector);
}

}  // namespace

Driver& load_driver(std::string_view name) {
  if (name == kEmulatorDriver && !emulator_installed()) {
    throw Unavailable("this copy of Lockstep has no emulator. Run ./lockstep in a full checkout.");
  }
  const Library library(module_of(name));
  if (!library) {
    // Only these two modules link to a system library; the others look for theirs by hand.
    throw Unavailable(fmt::format("{}. Install it with: sudo apt-get install {}", library.error(),
                                  name == kEmulatorDriver ? "libllvm19" : "ocl-icd-libopencl1"));
  }
  return *library.function<Driver*()>("lockstep_driver")();
}

bool emulator_installed() { return std::filesystem::exists(module_of(kEmulatorDriver)); }

std::vector<std::string> drivers_for(Backend backend, const DeviceOptions& options) {
  const std::string emulator(kEmulatorDriver);
  if (options.inspect || options.estimates || contains(lowercase(options.selector), "emulat"))
    return {emulator};
  const std::string native(words(backend).id);
  // OpenCL and Vulkan have drivers of their own for the CPU, whose absence is worth reporting. The
  // self-contained archive sets the variable, since its users cannot install one.
  if (backend == Backend::cuda || std::getenv("LOCKSTEP_EMULATE_MISSING") != nullptr)
    return {native, emulator};
  return {native};
}

std::unique_ptr<Device> open_with_driver(std::string_view driver, Backend backend,
                                         const DeviceOptions& options) {
  Driver& loaded = load_driver(driver);
  const std::vector<DeviceInfo> devices = loaded.devices(backend);
  const std::string selector = lowercase(options.selector);
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (matches(devices[i], selector) && (!best || devices[i].kind < devices[*best].kind)) best = i;
  }
  if (!best) {
    throw Unavailable(fmt::format("no {} device matches \"{}\". `lockstep devices` lists them.",
                                  words(backend).title, options.selector));
  }
  return loaded.open(backend, *best, options);
}

std::unique_ptr<Device> open_device(Backend backend, const DeviceOptions& options,
                                    DriverOpener* open) {
  std::vector<std::string> reasons;
  std::string notice;
  for (const std::string& driver : drivers_for(backend, options)) {
    try {
      std::unique_ptr<Device> device = open(driver, backend, options);
      device->set_notice(notice);
      return device;
    } catch (const Unavailable& absent) {
      const std::string reason = absent.what();
      if (dynamic_cast<const Misfit*>(&absent) != nullptr && options.selector.empty())
        notice = "The GPU is not used: " + reason;
      if (reasons.empty() || reasons.back() != reason) reasons.push_back(reason);
    }
  }
  throw Unavailable(join(reasons, " Also, "));
}

}  // namespace lockstep
