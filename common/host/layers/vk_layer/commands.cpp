// The calls that record a command buffer.

#include <algorithm>

#include "host/layers/vk_layer/layer.hpp"

namespace lockstep::vk_layer {
namespace {

void add(VkCommandBuffer buffer, Command command) {
  Locked()->recordings[buffer].commands.push_back(std::move(command));
}

std::vector<std::byte> bytes_at(const void* data, std::size_t bytes) {
  return {static_cast<const std::byte*>(data), static_cast<const std::byte*>(data) + bytes};
}

VkResult begin(VkCommandBuffer buffer, const VkCommandBufferBeginInfo* info) {
  Locked()->recordings[buffer] = {};
  return LOCKSTEP_VK_DRIVER(buffer, vkBeginCommandBuffer)(buffer, info);
}

void bind_pipeline(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipeline pipeline) {
  const Locked notes;
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
    notes->recordings[buffer].state.pipeline = notes->pipelines[pipeline];
  LOCKSTEP_VK_DRIVER(buffer, vkCmdBindPipeline)(buffer, point, pipeline);
}

void bind_sets(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout layout,
               std::uint32_t first, std::uint32_t count, const VkDescriptorSet* sets,
               std::uint32_t offset_count, const std::uint32_t* offsets) {
  const Locked notes;
  std::uint32_t used = 0;
  for (std::uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count; ++i) {
    Dispatch::Bound& bound =
        notes->recordings[buffer].state.sets[first + i] = {notes->sets[sets[i]]};
    if (!bound.set) continue;
    for (const auto& [number, binding] : bound.set->layout.bindings) {
      if (binding.descriptorType != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC &&
          binding.descriptorType != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        continue;
      if (used < offset_count) bound.dynamic_offsets[number] = offsets[used];
      used += binding.descriptorCount;
    }
  }
  LOCKSTEP_VK_DRIVER(buffer, vkCmdBindDescriptorSets)(buffer, point, layout, first, count, sets,
                                                      offset_count, offsets);
}

/// A copy, so that earlier dispatches keep what they had.
std::shared_ptr<DescriptorSet> pushed_set(VkCommandBuffer buffer, std::uint32_t number) {
  const Locked notes;
  Dispatch::Bound& bound = notes->recordings[buffer].state.sets[number];
  auto set = std::make_shared<DescriptorSet>();
  if (bound.set) set->buffers = bound.set->buffers;
  bound = {set};
  return set;
}

void push_set(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout layout,
              std::uint32_t number, std::uint32_t count, const VkWriteDescriptorSet* writes) {
  for (std::uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count; ++i)
    apply(*pushed_set(buffer, number), writes[i]);
  LOCKSTEP_VK_DRIVER(buffer, vkCmdPushDescriptorSetKHR)(buffer, point, layout, number, count,
                                                        writes);
}

void push_with_template(VkCommandBuffer buffer, VkDescriptorUpdateTemplate recipe,
                        VkPipelineLayout layout, std::uint32_t number, const void* data) {
  apply(*pushed_set(buffer, number), recipe, data);
  LOCKSTEP_VK_DRIVER(buffer, vkCmdPushDescriptorSetWithTemplateKHR)(buffer, recipe, layout, number,
                                                                    data);
}

void push_constants(VkCommandBuffer buffer, VkPipelineLayout layout, VkShaderStageFlags stages,
                    std::uint32_t offset, std::uint32_t bytes, const void* values) {
  const Locked notes;
  std::vector<std::byte>& pushed = notes->recordings[buffer].state.pushed;
  pushed.resize(std::max<std::size_t>(pushed.size(), offset + bytes));
  if ((stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) std::memcpy(&pushed[offset], values, bytes);
  LOCKSTEP_VK_DRIVER(buffer, vkCmdPushConstants)(buffer, layout, stages, offset, bytes, values);
}

void add_dispatch(VkCommandBuffer buffer, std::variant<Extent, Stretch> groups) {
  Dispatch dispatch = Locked()->recordings[buffer].state;
  dispatch.groups = groups;
  add(buffer, dispatch);
}

void dispatch(VkCommandBuffer buffer, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  add_dispatch(buffer, Extent{x, y, z});
  LOCKSTEP_VK_DRIVER(buffer, vkCmdDispatch)(buffer, x, y, z);
}

void dispatch_indirect(VkCommandBuffer buffer, VkBuffer counts, VkDeviceSize offset) {
  add_dispatch(buffer, part_of(counts, offset, sizeof(Extent)));
  LOCKSTEP_VK_DRIVER(buffer, vkCmdDispatchIndirect)(buffer, counts, offset);
}

template <class Region>
void add_copies(VkCommandBuffer buffer, VkBuffer from, VkBuffer to,
                std::span<const Region> regions) {
  for (const Region& each : regions)
    add(buffer, CopyCommand{part_of(from, each.srcOffset, each.size),
                            part_of(to, each.dstOffset, each.size)});
}

void copy_buffer(VkCommandBuffer buffer, VkBuffer from, VkBuffer to, std::uint32_t count,
                 const VkBufferCopy* regions) {
  add_copies(buffer, from, to, std::span(regions, count));
  LOCKSTEP_VK_DRIVER(buffer, vkCmdCopyBuffer)(buffer, from, to, count, regions);
}

void copy_buffer2(VkCommandBuffer buffer, const VkCopyBufferInfo2* info) {
  add_copies(buffer, info->srcBuffer, info->dstBuffer,
             std::span(info->pRegions, info->regionCount));
  LOCKSTEP_VK_DRIVER(buffer, vkCmdCopyBuffer2)(buffer, info);
}

void fill_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize bytes,
                 std::uint32_t word) {
  Stretch filled = part_of(target, offset, bytes);
  filled.bytes -= filled.bytes % sizeof word;
  add(buffer, WriteCommand{filled, bytes_at(&word, sizeof word)});
  LOCKSTEP_VK_DRIVER(buffer, vkCmdFillBuffer)(buffer, target, offset, bytes, word);
}

void update_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize bytes,
                   const void* data) {
  add(buffer, WriteCommand{part_of(target, offset, bytes), bytes_at(data, bytes)});
  LOCKSTEP_VK_DRIVER(buffer, vkCmdUpdateBuffer)(buffer, target, offset, bytes, data);
}

void execute(VkCommandBuffer buffer, std::uint32_t count, const VkCommandBuffer* secondaries) {
  const Locked notes;
  for (VkCommandBuffer secondary : std::span(secondaries, count)) {
    for (const Command& command : notes->recordings[secondary].commands) add(buffer, command);
  }
  LOCKSTEP_VK_DRIVER(buffer, vkCmdExecuteCommands)(buffer, count, secondaries);
}

}  // namespace

#define LOCKSTEP_VK_OPAQUE(name)                                    \
  LOCKSTEP_VK_HOOK(name, [](VkCommandBuffer buffer, auto... rest) { \
    add(buffer, OpaqueCommand{#name});                              \
    LOCKSTEP_VK_DRIVER(buffer, name)(buffer, rest...);              \
  })

Hooks command_hooks() {
  return {LOCKSTEP_VK_HOOK(vkBeginCommandBuffer, begin),
          LOCKSTEP_VK_HOOK(vkCmdBindPipeline, bind_pipeline),
          LOCKSTEP_VK_HOOK(vkCmdBindDescriptorSets, bind_sets),
          LOCKSTEP_VK_HOOK(vkCmdPushDescriptorSetKHR, push_set),
          LOCKSTEP_VK_HOOK(vkCmdPushDescriptorSetWithTemplateKHR, push_with_template),
          LOCKSTEP_VK_HOOK(vkCmdPushConstants, push_constants),
          LOCKSTEP_VK_HOOK(vkCmdDispatch, dispatch),
          LOCKSTEP_VK_HOOK(vkCmdDispatchIndirect, dispatch_indirect),
          LOCKSTEP_VK_HOOK(vkCmdCopyBuffer, copy_buffer),
          LOCKSTEP_VK_HOOK(vkCmdCopyBuffer2, copy_buffer2),
          LOCKSTEP_VK_HOOK(vkCmdFillBuffer, fill_buffer),
          LOCKSTEP_VK_HOOK(vkCmdUpdateBuffer, update_buffer),
          LOCKSTEP_VK_HOOK(vkCmdExecuteCommands, execute),
          LOCKSTEP_VK_OPAQUE(vkCmdDispatchBase),
          LOCKSTEP_VK_OPAQUE(vkCmdCopyImageToBuffer),
          LOCKSTEP_VK_OPAQUE(vkCmdCopyImageToBuffer2)};
}

}  // namespace lockstep::vk_layer
