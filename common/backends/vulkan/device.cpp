#include "backends/vulkan/device.hpp"

#include "backends/vulkan/shader.hpp"

namespace lockstep::vulkan {
namespace {

vk::raii::DescriptorPool pool_for(const Context& context, const Batch& batch) {
  std::uint32_t descriptors = 1;
  for (const Command& command : batch.commands) {
    if (const auto* launch = std::get_if<Launch>(&command)) descriptors += launch->arguments.size();
  }
  const std::array sizes{vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, descriptors),
                         vk::DescriptorPoolSize(vk::DescriptorType::eUniformBuffer, descriptors)};
  return {context.device, vk::DescriptorPoolCreateInfo({}, batch.commands.size() + 1, sizes)};
}

class VulkanSubmission : public Submission {
 public:
  VulkanSubmission(Context& context, const Batch& batch)
      : context_(&context),
        descriptors_(pool_for(context, batch)),
        timestamps_(context.device, {{}, vk::QueryType::eTimestamp, 2}),
        commands_(context.begin_commands()) {
    commands_.resetQueryPool(*timestamps_, 0, 2);
    stamp(0);
    for (const Command& command : batch.commands) {
      if (&command != batch.commands.data()) order_commands(commands_);
      std::visit([this](const auto& each) { record(each); }, command);
    }
    stamp(1);
    fence_ = context.submit(commands_);
  }

  ~VulkanSubmission() override {
    VkFence fence = *fence_;
    context_->device.getDispatcher()->vkWaitForFences(*context_->device, 1, &fence, VK_TRUE,
                                                      UINT64_MAX);
  }

  bool finished() override {
    VkFence fence = *fence_;
    return context_->device.getDispatcher()->vkGetFenceStatus(*context_->device, fence) !=
           VK_NOT_READY;
  }

  Timing wait() override {
    return guarded([&]() -> Timing {
      context_->wait(fence_);
      const double wall_seconds = stopwatch_.seconds();
      if (context_->timestamp_bits == 0) return {0, wall_seconds};
      const auto [result, ticks] = timestamps_.getResults<std::uint64_t>(
          0, 2, 2 * sizeof(std::uint64_t), sizeof(std::uint64_t),
          vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
      const std::uint64_t valid = ~std::uint64_t{0} >> (64 - context_->timestamp_bits);
      const auto elapsed = static_cast<double>((ticks[1] - ticks[0]) & valid);
      return {elapsed * context_->limits.timestampPeriod * 1e-9, wall_seconds};
    });
  }

 private:
  void stamp(std::uint32_t query) {
    if (context_->timestamp_bits == 0) return;
    commands_.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps_, query);
  }
  void record(const Launch& launch) {
    static_cast<const Shader&>(*launch.kernel).record(commands_, descriptors_, launch);
  }
  void record(const Copy& copy) {
    commands_.copyBuffer(DeviceLocalMemory::buffer_of(copy.from),
                         DeviceLocalMemory::buffer_of(copy.to),
                         vk::BufferCopy(copy.from.offset, copy.to.offset, copy.from.bytes));
  }
  void record(const Fill& fill) {
    commands_.fillBuffer(DeviceLocalMemory::buffer_of(fill.region), fill.region.offset,
                         fill.region.bytes, fill.word);
  }

  Stopwatch stopwatch_;
  Context* context_;
  vk::raii::DescriptorPool descriptors_;
  vk::raii::QueryPool timestamps_;
  vk::raii::CommandBuffer commands_;
  vk::raii::Fence fence_{nullptr};
};

/// A driver may do anything with a module that needs what it has not advertised.
void require_capabilities(const spirv::Module& module, const DeviceInfo& device,
                          const Context& context, const std::string& file) {
  const vk::SubgroupFeatureFlags subgroups =
      context.physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>()
          .get<vk::PhysicalDeviceSubgroupProperties>()
          .supportedOperations;
  for (const spirv::Instruction& in : module.instructions()) {
    if (in.op() != spv::OpCapability) continue;
    std::string lacks;
    if (in[1] == spv::CapabilityFloat64 && !device.features.doubles) lacks = "doubles";
    if (in[1] == spv::CapabilityInt64 && !device.features.int64) lacks = "64-bit integers";
    if (in[1] >= spv::CapabilityGroupNonUniform && in[1] <= spv::CapabilityGroupNonUniformQuad) {
      // The capabilities are numbered in the order of the feature bits.
      const auto bit =
          static_cast<vk::SubgroupFeatureFlagBits>(1U << (in[1] - spv::CapabilityGroupNonUniform));
      if (!(subgroups & bit)) lacks = fmt::format("subgroup operations ({})", vk::to_string(bit));
    }
    if (lacks.empty()) continue;
    throw KernelError(Finding{.kind = FindingKind::unsupported,
                              .place = {file},
                              .title = fmt::format("{} lacks {}", device.name, lacks),
                              .cure = "Do without them, or add --device emulator."});
  }
}

}  // namespace

VulkanDevice::VulkanDevice(DeviceInfo info, std::unique_ptr<Context> context)
    : Device(std::move(info)), context_(std::move(context)), staging_(*context_) {}

std::unique_ptr<Kernel> VulkanDevice::compile(const KernelSource& source) {
  const spirv::Module module(spirv::compile_glsl(source, false));
  require_capabilities(module, info(), *context_, source.file);
  return guarded([&] {
    return std::make_unique<Shader>(*context_, source, module, spirv::interface_of(module, source));
  });
}

std::unique_ptr<Memory> VulkanDevice::make_memory(std::size_t bytes) {
  return guarded([&] { return std::make_unique<DeviceLocalMemory>(*context_, staging_, bytes); });
}

std::unique_ptr<Submission> VulkanDevice::start(const Batch& batch) {
  return guarded([&] { return std::make_unique<VulkanSubmission>(*context_, batch); });
}

}  // namespace lockstep::vulkan
