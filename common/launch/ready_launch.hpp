#pragma once

#include "launch/launch_spec.hpp"

namespace lockstep {

/// A user's launch, with its kernel and its buffers on a device.
struct ReadyLaunch {
  struct Given {
    std::unique_ptr<Memory> memory;
    /// Its place among the kernel's parameters.
    std::size_t parameter = 0;
  };

  /// Throws KernelError if the kernel does not compile.
  ReadyLaunch(const LaunchSpec& spec, Device& device);

  [[nodiscard]] const std::string& name_of(const Given& buffer) const {
    return kernel->signature().parameters.at(buffer.parameter).name;
  }

  std::unique_ptr<Kernel> kernel;
  /// By their place among the spec's arguments.
  std::map<std::size_t, Given> buffers;
  /// Is bound wherever a shader declares a block that it never uses, and that is not given.
  std::unique_ptr<Memory> spare;
  Batch batch;
};

}  // namespace lockstep
