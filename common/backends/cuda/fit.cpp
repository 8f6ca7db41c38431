#include "backends/cuda/fit.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep::cuda {
namespace {

// The first with NVRTC's list of architectures, and with machine code as its output.
constexpr int kOldestToolkit = 11020;
// CUDA 12 starts at Maxwell.
constexpr int kOldestForCuda12 = 50;
constexpr int kOldestForCuda11 = 35;

enum StartResult : std::uint16_t {
  kStubLibrary = 34,
  kNoDevice = 100,
  kSystemNotReady = 802,
  kDriverMismatch = 803,
  kCompatibilityNotSupported = 804,
};

int major_of(int version) { return version / 1000; }

}  // namespace

std::string version_text(int version) {
  return fmt::format("{}.{}", major_of(version), version % 1000 / 10);
}

std::string misfit_of(const Setup& setup) {
  const std::string toolkit = version_text(setup.toolkit_version);
  const std::string card = fmt::format("{} (compute capability {}.{})", setup.card,
                                       setup.capability / 10, setup.capability % 10);
  if (setup.toolkit_version < kOldestToolkit) {
    return fmt::format("CUDA Toolkit {} is too old. Install {} or later.", toolkit,
                       version_text(kOldestToolkit));
  }
  if (setup.capability < kOldestForCuda11)
    return fmt::format("{} is older than any toolkit that Lockstep can use.", card);
  if (std::ranges::none_of(setup.architectures,
                           [&](int each) { return each <= setup.capability; })) {
    return fmt::format(
        "CUDA Toolkit {} no longer compiles for {}. Install CUDA Toolkit {}, and set CUDA_HOME to "
        "its folder.",
        toolkit, card, setup.capability < kOldestForCuda12 ? 11 : 12);
  }
  // A driver takes machine code from any toolkit of its own major release, and PTX only from one
  // that is no newer than itself.
  const bool gets_ptx = std::ranges::count(setup.architectures, setup.capability) == 0;
  if (gets_ptx ? setup.driver_version >= setup.toolkit_version
               : major_of(setup.driver_version) >= major_of(setup.toolkit_version)) {
    return {};
  }
  return fmt::format(
      "NVIDIA's driver knows CUDA {0}, and cannot load code from CUDA Toolkit {1}. Update the "
      "driver, or install CUDA Toolkit {0} and set CUDA_HOME to its folder.",
      version_text(setup.driver_version), toolkit);
}

std::string misfit_at_start(int result) {
  switch (result) {
    case 0:
    case kNoDevice: return {};
    case kStubLibrary:
      return "libcuda.so.1 is the toolkit's stub, and not a driver. Take the toolkit's stubs/ "
             "folder out of LD_LIBRARY_PATH.";
    case kSystemNotReady:
      return "NVIDIA's driver is not ready. On a machine with NVSwitch, nvidia-fabricmanager must "
             "be running.";
    case kDriverMismatch:
      return "NVIDIA's kernel module and its library have different versions, as they do after an "
             "upgrade. Restart the machine.";
    case kCompatibilityNotSupported:
      return "libcuda.so.1 is from a forward-compatibility package, which this card cannot use. "
             "Remove the cuda-compat package, or take its folder out of LD_LIBRARY_PATH.";
    default:
      return fmt::format(
          "NVIDIA's driver failed to start, with error {}. Run nvidia-smi to see why; after a "
          "suspend, restarting the machine usually mends it.",
          result);
  }
}

}  // namespace lockstep::cuda
