#pragma once

#include "backends/vulkan/memory.hpp"
#include "compute/device.hpp"

namespace lockstep::vulkan {

/// What one batch in flight needs. Making these costs more than a small launch, so they are reused.
struct SubmissionKit {
  SubmissionKit(const Context& context, std::uint32_t descriptor_count);

  std::uint32_t capacity;
  vk::raii::DescriptorPool descriptors{nullptr};
  vk::raii::QueryPool timestamps;
  vk::raii::CommandBuffer commands;
  vk::raii::Fence fence;
};

class VulkanDevice : public Device {
 public:
  VulkanDevice(DeviceInfo info, std::unique_ptr<Context> context);

  std::unique_ptr<Kernel> compile(const KernelSource& source) override;

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override;
  std::unique_ptr<Submission> start(const Batch& batch) override;

  std::unique_ptr<Context> context_;
  Staging staging_;
  std::vector<SubmissionKit> spares_;
};

}  // namespace lockstep::vulkan
