// The calls that make memory, buffers, pipelines and descriptor sets.

#include "host/layers/vk_layer/layer.hpp"

namespace lockstep::vk_layer {
namespace {

bool holds_buffers(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
         type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkAllocateMemory)(device, info, allocator, memory);
  const Locked notes;
  void* address = nullptr;
  if (result != VK_SUCCESS ||
      (std::span(device_of(device).memory.memoryTypes)[info->memoryTypeIndex].propertyFlags &
       VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0 ||
      LOCKSTEP_VK_DRIVER(device, vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &address) !=
          VK_SUCCESS)
    return result;
  notes->memories[*memory] = {static_cast<std::byte*>(address), info->allocationSize};
  const bool is_imported =
      chained<VkBaseInStructure>(
          info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT) != nullptr ||
      chained<VkBaseInStructure>(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR) !=
          nullptr;
  if (notes->examiner.inspects() && !is_imported) foreign::poison(notes->memories[*memory]);
  return result;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  Locked()->memories.erase(memory);
  LOCKSTEP_VK_DRIVER(device, vkFreeMemory)(device, memory, allocator);
}

VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize bytes,
                    VkMemoryMapFlags flags, void** address) {
  const Locked notes;
  if (!notes->memories.contains(memory))
    return LOCKSTEP_VK_DRIVER(device, vkMapMemory)(device, memory, offset, bytes, flags, address);
  *address = notes->memories[memory].data() + offset;
  return VK_SUCCESS;
}

void unmap_memory(VkDevice device, VkDeviceMemory memory) {
  if (!Locked()->memories.contains(memory))
    LOCKSTEP_VK_DRIVER(device, vkUnmapMemory)(device, memory);
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkCreateBuffer)(device, info, allocator, buffer);
  if (result == VK_SUCCESS) Locked()->buffers[*buffer] = {.bytes = info->size};
  return result;
}

void note_binding(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  const Locked notes;
  notes->buffers[buffer] = {memory, offset, notes->buffers[buffer].bytes};
}

VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  note_binding(buffer, memory, offset);
  return LOCKSTEP_VK_DRIVER(device, vkBindBufferMemory)(device, buffer, memory, offset);
}

VkResult bind_memories(VkDevice device, std::uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count))
    note_binding(info.buffer, info.memory, info.memoryOffset);
  return LOCKSTEP_VK_DRIVER(device, vkBindBufferMemory2)(device, count, infos);
}

std::string code_in(const VkShaderModuleCreateInfo& info) {
  return {reinterpret_cast<const char*>(info.pCode), info.codeSize};
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkCreateShaderModule)(device, info, allocator, shader);
  if (result == VK_SUCCESS) Locked()->shaders[*shader] = code_in(*info);
  return result;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  const VkResult result = LOCKSTEP_VK_DRIVER(device, vkCreateComputePipelines)(
      device, cache, count, infos, allocator, pipelines);
  const Locked notes;
  for (std::uint32_t i = 0; result == VK_SUCCESS && i < count; ++i) {
    const VkPipelineShaderStageCreateInfo& stage = infos[i].stage;
    const auto* own =
        chained<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    Pipeline pipeline{own != nullptr ? code_in(*own) : notes->shaders[stage.module], stage.pName};
    if (const VkSpecializationInfo* given = stage.pSpecializationInfo) {
      for (const VkSpecializationMapEntry& entry :
           std::span(given->pMapEntries, given->mapEntryCount))
        std::memcpy(&pipeline.constants[entry.constantID],
                    static_cast<const std::byte*>(given->pData) + entry.offset,
                    std::min(entry.size, sizeof(std::uint64_t)));
    }
    notes->pipelines[pipelines[i]] = std::make_shared<Pipeline>(pipeline);
  }
  return result;
}

VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* layout) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkCreateDescriptorSetLayout)(device, info, allocator, layout);
  SetLayout made;
  for (const auto& binding : std::span(info->pBindings, info->bindingCount))
    made.bindings[binding.binding] = binding;
  if (result == VK_SUCCESS) Locked()->set_layouts[*layout] = made;
  return result;
}

VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* sets) {
  const VkResult result = LOCKSTEP_VK_DRIVER(device, vkAllocateDescriptorSets)(device, info, sets);
  const Locked notes;
  for (std::uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; ++i)
    notes->sets[sets[i]] =
        std::make_shared<DescriptorSet>(DescriptorSet{notes->set_layouts[info->pSetLayouts[i]]});
  return result;
}

void update_sets(VkDevice device, std::uint32_t count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  LOCKSTEP_VK_DRIVER(device, vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
  const Locked notes;
  for (const VkWriteDescriptorSet& write : std::span(writes, count))
    apply(*notes->sets[write.dstSet], write);
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    for (std::uint32_t i = 0; i < copy.descriptorCount; ++i)
      notes->sets[copy.dstSet]->buffers[copy.dstBinding + i] =
          notes->sets[copy.srcSet]->buffers[copy.srcBinding + i];
  }
}

VkResult create_template(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo* info,
                         const VkAllocationCallbacks* allocator,
                         VkDescriptorUpdateTemplate* recipe) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkCreateDescriptorUpdateTemplate)(device, info, allocator, recipe);
  if (result == VK_SUCCESS)
    Locked()->templates[*recipe].assign(
        info->pDescriptorUpdateEntries,
        info->pDescriptorUpdateEntries + info->descriptorUpdateEntryCount);
  return result;
}

void update_with_template(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate recipe,
                          const void* data) {
  LOCKSTEP_VK_DRIVER(device, vkUpdateDescriptorSetWithTemplate)(device, set, recipe, data);
  const Locked notes;
  apply(*notes->sets[set], recipe, data);
}

}  // namespace

Stretch part_of(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes) {
  const Stretch whole = Locked()->buffers[buffer];
  return {whole.memory, whole.offset + offset,
          bytes == VK_WHOLE_SIZE ? whole.bytes - offset : bytes};
}

void DescriptorSet::write(std::uint32_t binding, std::uint32_t skipped,
                          const VkDescriptorBufferInfo& info) {
  // Descriptors run on into the next bindings. A pushed set has no layout here, and has one in
  // each.
  while (skipped > 0) {
    const std::uint32_t count = layout.bindings.contains(binding)
                                    ? layout.bindings.at(binding).descriptorCount
                                    : static_cast<std::uint32_t>(layout.bindings.empty());
    if (skipped < count || (!layout.bindings.empty() && binding > layout.bindings.rbegin()->first))
      return;
    skipped -= count;
    ++binding;
  }
  if (const auto next = layout.bindings.lower_bound(binding); next != layout.bindings.end())
    binding = next->first;
  buffers[binding] = part_of(info.buffer, info.offset, info.range);
}

void apply(DescriptorSet& set, const VkWriteDescriptorSet& write) {
  for (std::uint32_t i = 0; holds_buffers(write.descriptorType) && i < write.descriptorCount; ++i)
    set.write(write.dstBinding, write.dstArrayElement + i, write.pBufferInfo[i]);
}

void apply(DescriptorSet& set, VkDescriptorUpdateTemplate recipe, const void* data) {
  const Locked notes;
  for (const VkDescriptorUpdateTemplateEntry& entry : notes->templates[recipe]) {
    for (std::uint32_t i = 0; holds_buffers(entry.descriptorType) && i < entry.descriptorCount;
         ++i) {
      VkDescriptorBufferInfo info{};
      std::memcpy(&info, static_cast<const std::byte*>(data) + entry.offset + (i * entry.stride),
                  sizeof info);
      set.write(entry.dstBinding, entry.dstArrayElement + i, info);
    }
  }
}

Hooks resource_hooks() {
  return {LOCKSTEP_VK_HOOK(vkAllocateMemory, allocate_memory),
          LOCKSTEP_VK_HOOK(vkFreeMemory, free_memory),
          LOCKSTEP_VK_HOOK(vkMapMemory, map_memory),
          LOCKSTEP_VK_HOOK(vkUnmapMemory, unmap_memory),
          LOCKSTEP_VK_HOOK(vkCreateBuffer, create_buffer),
          LOCKSTEP_VK_HOOK(vkBindBufferMemory, bind_memory),
          LOCKSTEP_VK_HOOK(vkBindBufferMemory2, bind_memories),
          LOCKSTEP_VK_HOOK(vkCreateShaderModule, create_shader),
          LOCKSTEP_VK_HOOK(vkCreateComputePipelines, create_pipelines),
          LOCKSTEP_VK_HOOK(vkCreateDescriptorSetLayout, create_set_layout),
          LOCKSTEP_VK_HOOK(vkAllocateDescriptorSets, allocate_sets),
          LOCKSTEP_VK_HOOK(vkUpdateDescriptorSets, update_sets),
          LOCKSTEP_VK_HOOK(vkCreateDescriptorUpdateTemplate, create_template),
          LOCKSTEP_VK_HOOK(vkUpdateDescriptorSetWithTemplate, update_with_template)};
}

}  // namespace lockstep::vk_layer
