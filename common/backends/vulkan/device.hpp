#pragma once

#include "backends/vulkan/memory.hpp"
#include "compute/device.hpp"

namespace lockstep::vulkan {

class VulkanDevice : public Device {
 public:
  VulkanDevice(DeviceInfo info, std::unique_ptr<Context> context);

  std::unique_ptr<Kernel> compile(const KernelSource& source) override;

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override;
  std::unique_ptr<Submission> start(const Batch& batch) override;

  std::unique_ptr<Context> context_;
  Staging staging_;
};

}  // namespace lockstep::vulkan
