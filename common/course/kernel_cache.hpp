#pragma once

#include <map>
#include <memory>

#include "compute/device.hpp"

namespace lockstep {

/// A device with the kernels that it has compiled, so that a save recompiles only what changed.
class KernelCache {
 public:
  struct Compiled {
    std::string text;
    std::shared_ptr<Kernel> kernel;
    double seconds = 0;
  };

  explicit KernelCache(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  [[nodiscard]] Device& device() const { return *device_; }
  const Compiled& compile(const KernelSource& source);
  /// Call when files may have changed: forgets the kernels that include other files.
  void forget_includers();

 private:
  std::unique_ptr<Device> device_;
  std::map<std::pair<std::string, Defines>, Compiled> kernels_;
};

/// The name that courses written for version 0.1 use.
using Workbench = KernelCache;

}  // namespace lockstep
