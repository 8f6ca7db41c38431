// One suite that every backend passes, directly and through a worker. CUDA's driver joins in
// where there is an NVIDIA GPU; elsewhere CUDA means the emulator.

#include "self_test/conformance.hpp"
#include "backends/isolated/isolated.hpp"
#include "course/step.hpp"
#include "helpers.hpp"

namespace lockstep::test::conformance {

/// Each way to reach a device, opened once for the whole suite.
const std::vector<std::unique_ptr<Device>>& devices() {
  // Never destroyed: drivers do not expect calls from static destructors.
  static const auto* const all = [] {
    auto* opened = new std::vector<std::unique_ptr<Device>>;
    for (const Backend backend : kBackends) {
      opened->push_back(open_isolated(backend, {.validate = true}));
      opened->push_back(open_isolated(backend, {.inspect = true}));
      if (backend != Backend::cuda)
        opened->push_back(open_isolated(backend, {.selector = "emulator"}));
    }
    opened->push_back(open_device(Backend::vulkan, {.validate = true}));
    opened->push_back(open_device(Backend::opencl));
    return opened;
  }();
  return *all;
}

TEST_CASE("every device conforms", "[conformance]") {
  for (const auto& device : devices()) {
    for (const ConformanceCheck& check : conformance_checks()) {
      INFO("device " << &device - devices().data() << ", " << words(device->info().backend).title
                     << " on " << device->info().name << ": " << check.title);
      if (!provides(device->info().features, check.needs)) continue;
      CHECK_NOTHROW(check.run(*device));
      CHECK_FALSE(has_error(device->take_inspection().findings));
    }
  }
}

}  // namespace lockstep::test::conformance
