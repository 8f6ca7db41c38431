// The calls that record a command buffer.

#include "host/observers/vk_observer/observer.hpp"

namespace lockstep::vk_observer {
namespace {

VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkCreateCommandPool)(device, info, allocator, pool);
  if (result == VK_SUCCESS) objects().pools[*pool] = info->queueFamilyIndex;
  return result;
}

VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo* info,
                          VkCommandBuffer* buffers) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkAllocateCommandBuffers)(device, info, buffers);
  for (std::uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; ++i) {
    objects().recordings[buffers[i]] = {info->commandPool};
  }
  return result;
}

VkResult begin(VkCommandBuffer buffer, const VkCommandBufferBeginInfo* info) {
  const record::Call call;
  Recording& recording = objects().recordings[buffer];
  recording = {.pool = recording.pool, .timestamps = recording.timestamps};
  const VkResult result = LOCKSTEP_VK_NEXT(vkBeginCommandBuffer)(buffer, info);
  const VkQueueFamilyProperties& family = objects().families.at(objects().pools[recording.pool]);
  if (result != VK_SUCCESS || call->mode() != record::Mode::free ||
      family.timestampValidBits == 0 || (family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    return result;
  }
  const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = 2 * kMaxTimedCommands};
  if (recording.timestamps == VK_NULL_HANDLE) {
    VkQueryPool pool = VK_NULL_HANDLE;
    if (LOCKSTEP_VK_NEXT(vkCreateQueryPool)(objects().device, &queries, nullptr, &pool) !=
        VK_SUCCESS) {
      return result;
    }
    recording.timestamps = objects().query_pools.emplace_back(pool);
  }
  LOCKSTEP_VK_NEXT(vkCmdResetQueryPool)(buffer, recording.timestamps, 0, queries.queryCount);
  return result;
}

/// `forward` records the command with the driver.
template <class Forward>
void note(VkCommandBuffer buffer, record::Command command, Forward forward) {
  Recording& recording = objects().recordings[buffer];
  const auto stamp = [&](std::uint32_t which) {
    if (recording.timestamps == VK_NULL_HANDLE || recording.commands >= kMaxTimedCommands) return;
    LOCKSTEP_VK_NEXT(vkCmdWriteTimestamp)(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                          recording.timestamps, (2 * recording.commands) + which);
  };
  stamp(0);
  forward();
  stamp(1);
  ++recording.commands;
  command.origin = record::here();
  recording.items.emplace_back(std::move(command));
}

void bind_pipeline(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipeline pipeline) {
  const record::Call call;
  objects().recordings[buffer].pipeline = pipeline;
  LOCKSTEP_VK_NEXT(vkCmdBindPipeline)(buffer, point, pipeline);
}

void bind_sets(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout layout,
               std::uint32_t first, std::uint32_t count, const VkDescriptorSet* sets,
               std::uint32_t offset_count, const std::uint32_t* offsets) {
  const record::Call call;
  for (std::uint32_t i = 0; i < count; ++i) objects().recordings[buffer].sets[first + i] = sets[i];
  LOCKSTEP_VK_NEXT(vkCmdBindDescriptorSets)(buffer, point, layout, first, count, sets, offset_count,
                                            offsets);
}

void dispatch(VkCommandBuffer buffer, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const record::Call call;
  Recording& recording = objects().recordings[buffer];
  record::Command command{.work = record::Work::kernel};
  for (const auto& [slot, writes] : objects().pipelines[recording.pipeline]) {
    record::Access access = objects().sets[recording.sets[slot.first]][slot.second];
    access.writes &= writes;
    command.accesses.push_back(access);
  }
  note(buffer, command, [&] {
    if (call->mode() != record::Mode::idle) LOCKSTEP_VK_NEXT(vkCmdDispatch)(buffer, x, y, z);
  });
}

void copy_buffer(VkCommandBuffer buffer, VkBuffer source, VkBuffer target, std::uint32_t count,
                 const VkBufferCopy* regions) {
  const record::Call call;
  record::Command command{.work = record::Work::copy};
  for (const VkBufferCopy& region : std::span(regions, count)) {
    command.accesses.push_back(objects().part_of(source, region.srcOffset, region.size, false));
    command.accesses.push_back(objects().part_of(target, region.dstOffset, region.size, true));
  }
  note(buffer, command,
       [&] { LOCKSTEP_VK_NEXT(vkCmdCopyBuffer)(buffer, source, target, count, regions); });
}

void fill_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize bytes,
                 std::uint32_t word) {
  const record::Call call;
  note(buffer,
       {.work = record::Work::fill, .accesses = {objects().part_of(target, offset, bytes, true)}},
       [&] { LOCKSTEP_VK_NEXT(vkCmdFillBuffer)(buffer, target, offset, bytes, word); });
}

void update_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize bytes,
                   const void* data) {
  const record::Call call;
  note(buffer,
       {.work = record::Work::upload, .accesses = {objects().part_of(target, offset, bytes, true)}},
       [&] { LOCKSTEP_VK_NEXT(vkCmdUpdateBuffer)(buffer, target, offset, bytes, data); });
}

void pipeline_barrier(VkCommandBuffer buffer, VkPipelineStageFlags source,
                      VkPipelineStageFlags target, VkDependencyFlags flags,
                      std::uint32_t global_count, const VkMemoryBarrier* global,
                      std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
                      std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  const record::Call call;
  Barrier barrier{source, target};
  for (const VkMemoryBarrier& each : std::span(global, global_count)) {
    barrier.memory.push_back({each.srcAccessMask, each.dstAccessMask});
  }
  for (const VkBufferMemoryBarrier& each : std::span(buffers, buffer_count)) {
    barrier.memory.push_back({each.srcAccessMask, each.dstAccessMask,
                              objects().part_of(each.buffer, each.offset, each.size, false)});
  }
  objects().recordings[buffer].items.emplace_back(barrier);
  LOCKSTEP_VK_NEXT(vkCmdPipelineBarrier)(buffer, source, target, flags, global_count, global,
                                         buffer_count, buffers, image_count, images);
}

}  // namespace

Hooks command_hooks() {
  return {LOCKSTEP_VK_HOOK(vkCreateCommandPool, create_pool),
          LOCKSTEP_VK_HOOK(vkAllocateCommandBuffers, allocate_buffers),
          LOCKSTEP_VK_HOOK(vkBeginCommandBuffer, begin),
          LOCKSTEP_VK_HOOK(vkCmdBindPipeline, bind_pipeline),
          LOCKSTEP_VK_HOOK(vkCmdBindDescriptorSets, bind_sets),
          LOCKSTEP_VK_HOOK(vkCmdDispatch, dispatch),
          LOCKSTEP_VK_HOOK(vkCmdCopyBuffer, copy_buffer),
          LOCKSTEP_VK_HOOK(vkCmdFillBuffer, fill_buffer),
          LOCKSTEP_VK_HOOK(vkCmdUpdateBuffer, update_buffer),
          LOCKSTEP_VK_HOOK(vkCmdPipelineBarrier, pipeline_barrier)};
}

}  // namespace lockstep::vk_observer
