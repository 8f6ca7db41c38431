#include "backends/vulkan/device.hpp"

#include "backends/vulkan/shader.hpp"

namespace lockstep::vulkan {
namespace {

std::uint32_t descriptors_in(const Batch& batch) {
  std::uint32_t count = 1;
  for (const Command& command : batch.commands) {
    if (const auto* launch = std::get_if<Launch>(&command)) count += launch->arguments.size() + 1;
  }
  return count;
}

class VulkanSubmission : public Submission {
 public:
  VulkanSubmission(Context& context, std::vector<SubmissionKit>& spares, const Batch& batch)
      : context_(&context),
        spares_(&spares),
        kit_(take_kit(descriptors_in(batch))),
        is_timed_(batch.timestamps && context.timestamp_bits > 0) {
    begin_commands(kit_.commands);
    if (is_timed_) kit_.commands.resetQueryPool(*kit_.timestamps, 0, 2);
    stamp(0);
    for (const Command& command : batch.commands) {
      if (&command != batch.commands.data()) order_commands(kit_.commands);
      std::visit([this](const auto& each) { record(each); }, command);
    }
    stamp(1);
    kit_.commands.end();
    context.queue.submit(vk::SubmitInfo().setCommandBuffers(*kit_.commands), *kit_.fence);
  }

  ~VulkanSubmission() override {
    VkFence fence = *kit_.fence;
    if (!has_ended_)
      context_->device.getDispatcher()->vkWaitForFences(*context_->device, 1, &fence, VK_TRUE,
                                                        UINT64_MAX);
  }

  bool finished() override {
    return has_ended_ || context_->device.getDispatcher()->vkGetFenceStatus(
                             *context_->device, *kit_.fence) != VK_NOT_READY;
  }

  Timing wait() override {
    if (has_ended_) return timing_;
    guarded([&] {
      context_->wait(kit_.fence);
      timing_.wall_seconds = stopwatch_.seconds();
      if (is_timed_) timing_.device_seconds = seconds_between_stamps();
    });
    has_ended_ = true;
    spares_->push_back(std::move(kit_));
    return timing_;
  }

 private:
  SubmissionKit take_kit(std::uint32_t descriptors) {
    if (spares_->empty() || spares_->back().capacity < descriptors) {
      spares_->clear();
      return {*context_, descriptors};
    }
    SubmissionKit kit = std::move(spares_->back());
    spares_->pop_back();
    kit.descriptors.reset();
    context_->device.resetFences(*kit.fence);
    return kit;
  }

  [[nodiscard]] double seconds_between_stamps() const {
    const auto [result, ticks] = kit_.timestamps.getResults<std::uint64_t>(
        0, 2, 2 * sizeof(std::uint64_t), sizeof(std::uint64_t),
        vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
    const std::uint64_t valid = ~std::uint64_t{0} >> (64 - context_->timestamp_bits);
    return static_cast<double>((ticks[1] - ticks[0]) & valid) * context_->limits.timestampPeriod *
           1e-9;
  }

  void stamp(std::uint32_t query) const {
    if (is_timed_)
      kit_.commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *kit_.timestamps,
                                   query);
  }
  void record(const Launch& launch) const {
    static_cast<const Shader&>(*launch.kernel).record(kit_.commands, kit_.descriptors, launch);
  }
  void record(const Copy& copy) const {
    kit_.commands.copyBuffer(DeviceLocalMemory::buffer_of(copy.from),
                             DeviceLocalMemory::buffer_of(copy.to),
                             vk::BufferCopy(copy.from.offset, copy.to.offset, copy.from.bytes));
  }
  void record(const Fill& fill) const {
    kit_.commands.fillBuffer(DeviceLocalMemory::buffer_of(fill.region), fill.region.offset,
                             fill.region.bytes, fill.word);
  }

  Stopwatch stopwatch_;
  Context* context_;
  std::vector<SubmissionKit>* spares_;
  SubmissionKit kit_;
  bool is_timed_;
  bool has_ended_ = false;
  Timing timing_;
};

/// A driver may do anything with a module that needs what it has not advertised.
void require_capabilities(const spirv::Module& module, const DeviceInfo& device,
                          const Context& context, const std::string& file) {
  const vk::SubgroupFeatureFlags subgroups =
      context.physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>()
          .get<vk::PhysicalDeviceSubgroupProperties>()
          .supportedOperations;
  // Vulkan 1.1 takes SPIR-V up to 1.3, and 1.2 up to 1.5.
  const bool is_new = context.physical.getProperties().apiVersion >= VK_API_VERSION_1_2;
  const std::uint32_t minor_version = (module.words()[1] >> 8U) & 0xFFU;
  for (const spirv::Instruction& in : module.instructions()) {
    if (in.op() != spv::OpCapability) continue;
    std::string lacks;
    if (minor_version > (is_new ? 5 : 3))
      lacks = fmt::format("the features of SPIR-V 1.{} here", minor_version);
    if (in[1] == spv::CapabilityWorkgroupMemoryExplicitLayoutKHR) lacks = "`shared` blocks here";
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

SubmissionKit::SubmissionKit(const Context& context, std::uint32_t descriptor_count)
    : capacity(descriptor_count),
      timestamps(context.device, {{}, vk::QueryType::eTimestamp, 2}),
      commands(context.allocate_commands()),
      fence(context.device, vk::FenceCreateInfo()) {
  const std::array sizes{vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, capacity),
                         vk::DescriptorPoolSize(vk::DescriptorType::eUniformBuffer, capacity)};
  descriptors = {context.device, vk::DescriptorPoolCreateInfo({}, capacity, sizes)};
}

VulkanDevice::VulkanDevice(DeviceInfo info, std::unique_ptr<Context> context)
    : Device(std::move(info)), context_(std::move(context)), staging_(*context_) {}

std::unique_ptr<Kernel> VulkanDevice::compile(const KernelSource& source) {
  const spirv::Module module(spirv::compile_shader(source, false));
  require_capabilities(module, info(), *context_, source.file);
  return guarded([&] {
    return std::make_unique<Shader>(*context_, source, module, spirv::interface_of(module, source));
  });
}

std::unique_ptr<Memory> VulkanDevice::make_memory(std::size_t bytes) {
  return guarded([&] { return std::make_unique<DeviceLocalMemory>(*context_, staging_, bytes); });
}

std::unique_ptr<Submission> VulkanDevice::start(const Batch& batch) {
  return guarded([&] { return std::make_unique<VulkanSubmission>(*context_, spares_, batch); });
}

}  // namespace lockstep::vulkan
