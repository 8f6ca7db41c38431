// The calls that submit work.

#include <algorithm>

#include "host/layers/vk_layer/layer.hpp"

namespace lockstep::vk_layer {
namespace {

struct SubmittedBatch {
  std::vector<VkCommandBuffer> buffers;
  std::map<VkSemaphore, std::uint64_t> waits;
  std::map<VkSemaphore, std::uint64_t> signals;
};

/// Whether all the work so far can end with no further help from the host.
bool can_end(DeviceNotes& device, std::map<VkSemaphore, std::uint64_t>& promised) {
  const Locked notes;
  std::erase_if(device.awaited, [&](const auto& wait) {
    std::uint64_t value = 0;
    if (!notes->is_timeline[wait.first]) return true;
    LOCKSTEP_VK_DRIVER(device.device, vkGetSemaphoreCounterValue)(device.device, wait.first,
                                                                  &value);
    return std::max(value, promised[wait.first]) >= wait.second;
  });
  return device.awaited.empty();
}

void examine(VkQueue queue, const std::vector<SubmittedBatch>& batches) {
  const Locked notes;
  DeviceNotes& device = device_of(queue);
  std::map<VkSemaphore, std::uint64_t> promised;
  if (can_end(device, promised)) LOCKSTEP_VK_DRIVER(queue, vkDeviceWaitIdle)(device.device);
  const Command held = OpaqueCommand{"a wait for a semaphore that the host has yet to signal"};
  std::vector<const Command*> commands;
  for (const SubmittedBatch& batch : batches) {
    device.awaited.insert(batch.waits.begin(), batch.waits.end());
    if (!can_end(device, promised)) commands.push_back(&held);
    for (VkCommandBuffer buffer : batch.buffers) {
      for (const Command& command : notes->recordings[buffer].commands)
        commands.push_back(&command);
    }
    for (const auto& [semaphore, value] : batch.signals) promised[semaphore] = value;
  }
  play(device, commands);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::vector<SubmittedBatch> batches;
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    SubmittedBatch& batch = batches.emplace_back();
    batch.buffers.assign(info.pCommandBuffers, info.pCommandBuffers + info.commandBufferCount);
    const auto* values = chained<VkTimelineSemaphoreSubmitInfo>(
        info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    if (values == nullptr) continue;
    for (std::uint32_t i = 0;
         i < std::min(info.waitSemaphoreCount, values->waitSemaphoreValueCount); ++i)
      batch.waits[info.pWaitSemaphores[i]] = values->pWaitSemaphoreValues[i];
    for (std::uint32_t i = 0;
         i < std::min(info.signalSemaphoreCount, values->signalSemaphoreValueCount); ++i)
      batch.signals[info.pSignalSemaphores[i]] = values->pSignalSemaphoreValues[i];
  }
  const Locked notes;
  examine(queue, batches);
  return LOCKSTEP_VK_DRIVER(queue, vkQueueSubmit)(queue, count, infos, fence);
}

VkResult submit2(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  std::vector<SubmittedBatch> batches;
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    SubmittedBatch& batch = batches.emplace_back();
    for (const auto& each : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount))
      batch.buffers.push_back(each.commandBuffer);
    for (const auto& each : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
      batch.waits[each.semaphore] = each.value;
    for (const auto& each : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount))
      batch.signals[each.semaphore] = each.value;
  }
  const Locked notes;
  examine(queue, batches);
  return LOCKSTEP_VK_DRIVER(queue, vkQueueSubmit2)(queue, count, infos, fence);
}

VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo* info,
                          const VkAllocationCallbacks* allocator, VkSemaphore* semaphore) {
  const VkResult result =
      LOCKSTEP_VK_DRIVER(device, vkCreateSemaphore)(device, info, allocator, semaphore);
  const auto* type =
      chained<VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  if (result == VK_SUCCESS)
    Locked()->is_timeline[*semaphore] =
        type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  return result;
}

void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                       const VkAllocationCallbacks* allocator) {
  Locked()->is_timeline.erase(semaphore);
  LOCKSTEP_VK_DRIVER(device, vkDestroySemaphore)(device, semaphore, allocator);
}

}  // namespace

Hooks queue_hooks() {
  return {LOCKSTEP_VK_HOOK(vkQueueSubmit, submit), LOCKSTEP_VK_HOOK(vkQueueSubmit2, submit2),
          LOCKSTEP_VK_HOOK(vkCreateSemaphore, create_semaphore),
          LOCKSTEP_VK_HOOK(vkDestroySemaphore, destroy_semaphore)};
}

}  // namespace lockstep::vk_layer
