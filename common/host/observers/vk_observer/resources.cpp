// The calls that decide which bytes a command will use.

#include "host/observers/vk_observer/observer.hpp"
#include "spirv/module.hpp"

namespace lockstep::vk_observer {
namespace {

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkAllocateMemory)(device, info, allocator, memory);
  if (result != VK_SUCCESS) return result;
  objects().memories[*memory] = {call->add_memory(info->allocationSize), 0, info->allocationSize};
  return result;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const record::Call call;
  if (const auto known = objects().memories.extract(memory)) {
    call->map(known.mapped().memory, nullptr);
    call->add(record::Release{known.mapped().memory});
  }
  LOCKSTEP_VK_NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize bytes,
                    VkMemoryMapFlags flags, void** address) {
  const record::Call call;
  const VkResult result =
      LOCKSTEP_VK_NEXT(vkMapMemory)(device, memory, offset, bytes, flags, address);
  if (result != VK_SUCCESS) return result;
  const record::Access& whole = objects().memories[memory];
  call->map(whole.memory, *address, offset, bytes == VK_WHOLE_SIZE ? whole.bytes - offset : bytes);
  objects().ever_mapped.insert(whole.memory);
  return result;
}

void unmap_memory(VkDevice device, VkDeviceMemory memory) {
  const record::Call call;
  call->map(objects().memories[memory].memory, nullptr);
  LOCKSTEP_VK_NEXT(vkUnmapMemory)(device, memory);
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkCreateBuffer)(device, info, allocator, buffer);
  if (result == VK_SUCCESS) objects().buffers[*buffer] = {.bytes = info->size};
  return result;
}

void note_binding(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  const record::Call call;
  objects().buffers[buffer].memory = objects().memories[memory].memory;
  objects().buffers[buffer].offset = offset;
}

VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  note_binding(buffer, memory, offset);
  return LOCKSTEP_VK_NEXT(vkBindBufferMemory)(device, buffer, memory, offset);
}

VkResult bind_memories(VkDevice device, std::uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count)) {
    note_binding(info.buffer, info.memory, info.memoryOffset);
  }
  return LOCKSTEP_VK_NEXT(vkBindBufferMemory2)(device, count, infos);
}

Bindings bindings_of(const spirv::Module& module) {
  Bindings bindings;
  for (const spirv::Instruction& instruction : module.instructions()) {
    if (instruction.op() != spv::OpVariable) continue;
    const spirv::Id variable = instruction[2];
    const auto binding = module.decoration(variable, spv::DecorationBinding);
    if (!binding) continue;
    const bool is_read_only =
        module.decoration(variable, spv::DecorationNonWritable) ||
        module.decoration(module.pointee_of(variable), spv::DecorationNonWritable, 0);
    const auto set = module.decoration(variable, spv::DecorationDescriptorSet).value_or(0);
    bindings[{set, *binding}] |= !is_read_only;
  }
  return bindings;
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkCreateShaderModule)(device, info, allocator, shader);
  if (result != VK_SUCCESS) return result;
  objects().shaders[*shader] =
      bindings_of(spirv::Module({info->pCode, info->pCode + (info->codeSize / 4)}));
  return result;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  const record::Call call;
  const VkResult result =
      LOCKSTEP_VK_NEXT(vkCreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
  for (std::uint32_t i = 0; result == VK_SUCCESS && i < count; ++i) {
    const VkSpecializationInfo* constants = infos[i].stage.pSpecializationInfo;
    objects().pipelines[pipelines[i]] = objects().shaders[infos[i].stage.module];
    call->add(record::Build{.specialised = constants != nullptr && constants->mapEntryCount > 0});
  }
  return result;
}

void update_sets(VkDevice device, std::uint32_t count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  const record::Call call;
  if (copy_count > 0) refuse();
  for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
    const bool is_storage = write.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (!is_storage && write.descriptorType != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) refuse();
    // Several descriptors are taken to run on into the next bindings, as they do without arrays.
    for (std::uint32_t i = 0; i < write.descriptorCount; ++i) {
      const VkDescriptorBufferInfo& info = write.pBufferInfo[i];
      objects().sets[write.dstSet][write.dstBinding + i] =
          objects().part_of(info.buffer, info.offset, info.range, is_storage);
    }
  }
  LOCKSTEP_VK_NEXT(vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* layout) {
  for (const auto& binding : std::span(info->pBindings, info->bindingCount)) {
    if (binding.descriptorCount > 1) refuse();
  }
  return LOCKSTEP_VK_NEXT(vkCreateDescriptorSetLayout)(device, info, allocator, layout);
}

}  // namespace

record::Access Objects::part_of(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes,
                                bool writes) {
  const record::Access& whole = buffers[buffer];
  if (whole.memory == record::kHostMemory) return {};  // It has not been given any memory.
  return {whole.memory, whole.offset + offset,
          bytes == VK_WHOLE_SIZE ? whole.bytes - offset : bytes, writes};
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
          LOCKSTEP_VK_HOOK(vkUpdateDescriptorSets, update_sets)};
}

}  // namespace lockstep::vk_observer
