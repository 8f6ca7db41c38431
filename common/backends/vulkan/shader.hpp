#pragma once

#include "backends/vulkan/context.hpp"
#include "spirv/interface.hpp"

namespace lockstep::vulkan {

/// A compute shader with its layouts, and a pipeline for each group size that it has been given.
class Shader : public Kernel {
 public:
  Shader(const Context& context, KernelSource source, const spirv::Module& module,
         spirv::Interface interface);

  [[nodiscard]] vk::Pipeline pipeline(const Extent& group_size) const;
  /// Records the launch, with a descriptor set taken from `pool`.
  void record(const vk::raii::CommandBuffer& commands, const vk::raii::DescriptorPool& pool,
              const Launch& launch) const;

 private:
  [[nodiscard]] vk::DescriptorType descriptor_type(std::size_t binding) const;
  [[nodiscard]] vk::DescriptorSet bind_buffers(const vk::raii::DescriptorPool& pool,
                                               const std::vector<Argument>& ordered) const;

  const Context* context_;
  KernelSource source_;
  spirv::Interface interface_;
  bool uses_subgroups_;
  vk::raii::ShaderModule module_{nullptr};
  vk::raii::DescriptorSetLayout set_layout_{nullptr};
  vk::raii::PipelineLayout layout_{nullptr};
  mutable std::map<std::array<std::uint32_t, 3>, vk::raii::Pipeline> pipelines_;
};

}  // namespace lockstep::vulkan
