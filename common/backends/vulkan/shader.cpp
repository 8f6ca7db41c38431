#include "backends/vulkan/shader.hpp"

#include "backends/vulkan/memory.hpp"
#include "compute/validation.hpp"

namespace lockstep::vulkan {
namespace {

constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;

void require_within(std::size_t needed, std::size_t limit, std::string_view what,
                    const Place& place) {
  if (needed <= limit) return;
  throw KernelError(Finding{
      .kind = FindingKind::bad_launch,
      .place = place,
      .title = "the shader is past a limit",
      .detail = fmt::format("It needs {} {}, and this device allows {}.", needed, what, limit),
      .cure = "Pass the data in fewer, larger `buffer` blocks.",
      .code = FindingCode::past_limit});
}

}  // namespace

Shader::Shader(const Context& context, KernelSource source, const spirv::Module& module,
               spirv::Interface interface)
    : Kernel(interface.signature),
      context_(&context),
      source_(std::move(source)),
      interface_(std::move(interface)),
      uses_subgroups_(module.has_capability(spv::CapabilityGroupNonUniform)) {
  require_within(interface_.push_bytes, context.limits.maxPushConstantsSize,
                 "bytes of push constants", signature().place);
  require_within(interface_.bindings.size(), context.limits.maxPerStageDescriptorStorageBuffers,
                 "buffers", signature().place);

  module_ = context.device.createShaderModule(vk::ShaderModuleCreateInfo({}, module.words()));
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  bindings.reserve(interface_.bindings.size());
  for (std::uint32_t binding = 0; binding < interface_.bindings.size(); ++binding) {
    bindings.emplace_back(binding, descriptor_type(binding), 1, kCompute);
  }
  set_layout_ = context.device.createDescriptorSetLayout({{}, bindings});
  const vk::PushConstantRange range(kCompute, 0, round_up(interface_.push_bytes, 4));
  vk::PipelineLayoutCreateInfo layout({}, *set_layout_);
  if (range.size > 0) layout.setPushConstantRanges(range);
  layout_ = context.device.createPipelineLayout(layout);
}

vk::DescriptorType Shader::descriptor_type(std::size_t binding) const {
  return interface_.bindings[binding].is_uniform ? vk::DescriptorType::eUniformBuffer
                                                 : vk::DescriptorType::eStorageBuffer;
}

vk::Pipeline Shader::pipeline(const Extent& group_size) const {
  const std::array key{group_size.x, group_size.y, group_size.z};
  if (const auto found = pipelines_.find(key); found != pipelines_.end()) return *found->second;

  std::vector<vk::SpecializationMapEntry> entries;
  std::vector<std::uint64_t> values;
  for (const auto& [id, value] : interface_.specialisation(source_, group_size)) {
    entries.emplace_back(id, values.size() * sizeof value, interface_.constant_bytes.at(id));
    values.push_back(value);
  }
  const vk::SpecializationInfo constants(entries.size(), entries.data(),
                                         values.size() * sizeof(std::uint64_t), values.data());
  vk::PipelineShaderStageCreateInfo stage({}, kCompute, *module_, signature().name.c_str(),
                                          &constants);
  // Unless it is asked, a driver may use fewer lanes than it reports, or leave subgroups part
  // empty.
  const SubgroupControl& control = context_->subgroups;
  const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfoEXT required(control.size);
  if (uses_subgroups_ && control.can_fill && group_size.x % control.size == 0)
    stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroupsEXT;
  if (uses_subgroups_ && group_size.count() <= control.most_threads_at_size)
    stage.pNext = &required;
  const vk::ComputePipelineCreateInfo info({}, stage, *layout_);
  return *pipelines_.emplace(key, context_->device.createComputePipeline(nullptr, info))
              .first->second;
}

vk::DescriptorSet Shader::bind_buffers(const vk::raii::DescriptorPool& pool,
                                       const std::vector<Argument>& ordered) const {
  // The pool frees its sets all at once.
  const vk::DescriptorSet set =
      context_->device.allocateDescriptorSets({*pool, *set_layout_})[0].release();
  for (std::uint32_t binding = 0; binding < interface_.bindings.size(); ++binding) {
    const auto& region = std::get<Region>(ordered[binding]);
    const std::size_t bytes =
        interface_.bindings[binding].is_uniform
            ? std::min<std::size_t>(region.bytes, context_->limits.maxUniformBufferRange)
            : region.bytes;
    const vk::DescriptorBufferInfo buffer(DeviceLocalMemory::buffer_of(region), region.offset,
                                          bytes);
    context_->device.updateDescriptorSets(
        vk::WriteDescriptorSet(set, binding, 0, 1, descriptor_type(binding), nullptr, &buffer), {});
  }
  return set;
}

void Shader::record(const vk::raii::CommandBuffer& commands, const vk::raii::DescriptorPool& pool,
                    const Launch& launch) const {
  const std::vector<Argument> ordered = in_parameter_order(launch, Backend::vulkan);
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline(launch.shape.group_size));
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout_, 0,
                              bind_buffers(pool, ordered), {});
  const std::vector<std::byte> pushed = interface_.push_constants(ordered);
  if (!pushed.empty()) commands.pushConstants<std::byte>(*layout_, kCompute, 0, pushed);
  commands.dispatch(launch.shape.groups.x, launch.shape.groups.y, launch.shape.groups.z);
}

}  // namespace lockstep::vulkan
