// The calls that submit work, and those that wait for it.

#include <array>

#include "host/observers/vk_observer/observer.hpp"

namespace lockstep::vk_observer {
namespace {

// A limit of an hour or more is no limit to speak of.
constexpr std::uint64_t kEndlessNanoseconds = 3'600'000'000'000;

record::Id number_of(VkQueue queue) {
  record::Id& id = objects().queues[queue];
  if (id == 0) id = record::Call()->add_queue();
  return id;
}

/// A copy is an upload or a download if the host can see just one of its ends.
record::Work work_of(const record::Command& command) {
  if (command.work != record::Work::copy || command.accesses.size() < 2) return command.work;
  const bool from_host = objects().ever_mapped.contains(command.accesses[0].memory);
  if (from_host == objects().ever_mapped.contains(command.accesses[1].memory)) return command.work;
  return from_host ? record::Work::upload : record::Work::download;
}

void play(record::Id queue, const Recording& recording) {
  std::uint32_t index = 0;
  for (const auto& item : recording.items) {
    if (const auto* barrier = std::get_if<Barrier>(&item)) {
      objects().ordering.apply(queue, *barrier);
      continue;
    }
    record::Command command = std::get<record::Command>(item);
    command.queue = queue;
    command.work = work_of(command);
    const record::Id id = objects().ordering.issue(command);
    if (recording.timestamps != VK_NULL_HANDLE && index < kMaxTimedCommands) {
      objects().timed[id] = {recording.timestamps, 2 * index++};
    }
  }
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  const record::Call call;
  const record::Id id = number_of(queue);
  Dependencies& ordering = objects().ordering;
  for (const VkSubmitInfo& batch : std::span(batches, count)) {
    for (std::uint32_t i = 0; i < batch.waitSemaphoreCount; ++i) {
      ordering.await(id, batch.pWaitDstStageMask[i],
                     objects().semaphores[batch.pWaitSemaphores[i]]);
    }
    for (VkCommandBuffer buffer : std::span(batch.pCommandBuffers, batch.commandBufferCount)) {
      play(id, objects().recordings[buffer]);
    }
    for (VkSemaphore semaphore : std::span(batch.pSignalSemaphores, batch.signalSemaphoreCount)) {
      objects().semaphores[semaphore] = ordering.signal(id);
    }
  }
  objects().fences[fence] = ordering.signal(id);
  objects().polled.erase(fence);
  call->add(record::Submit{id});
  const VkResult result = LOCKSTEP_VK_NEXT(vkQueueSubmit)(queue, count, batches, fence);
  // Unless the run is free, no command outlasts its call, so that the guards stop only the host.
  if (result != VK_SUCCESS || call->mode() == record::Mode::free) return result;
  return LOCKSTEP_VK_NEXT(vkQueueWaitIdle)(queue);
}

void note_end(const record::Wait& wait) {
  for (const record::Id command : objects().ordering.end(wait)) {
    const auto timed = objects().timed.extract(command);
    std::array<std::uint64_t, 2> ticks{};
    if (!timed || LOCKSTEP_VK_NEXT(vkGetQueryPoolResults)(objects().device, timed.mapped().first,
                                                          timed.mapped().second, 2, sizeof ticks,
                                                          ticks.data(), sizeof ticks[0],
                                                          VK_QUERY_RESULT_64_BIT) != VK_SUCCESS) {
      continue;
    }
    record::Call()->add(record::Times{command,
                                      static_cast<double>(ticks[0]) * objects().seconds_a_tick,
                                      static_cast<double>(ticks[1]) * objects().seconds_a_tick});
  }
}

/// A program that asks once and carries on must not pass by luck.
bool is_first_poll(VkFence fence) {
  const record::Call call;
  const std::vector<record::Id>& covered = objects().fences[fence];
  return call->mode() != record::Mode::free && !covered.empty() &&
         call->pending().contains(covered.back()) && objects().polled.insert(fence).second;
}

VkResult wait_for_fences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t nanoseconds) {
  const record::Call call;
  if (nanoseconds == 0 && is_first_poll(fences[0])) return VK_TIMEOUT;
  const VkResult result =
      LOCKSTEP_VK_NEXT(vkWaitForFences)(device, count, fences, all, nanoseconds);
  // Waiting for any of several fences does not tell the host which has been signalled.
  if (result != VK_SUCCESS || (all == VK_FALSE && count > 1)) return result;
  for (VkFence fence : std::span(fences, count)) {
    note_end({objects().fences[fence], nanoseconds < kEndlessNanoseconds});
  }
  return result;
}

VkResult fence_status(VkDevice device, VkFence fence) {
  const record::Call call;
  if (is_first_poll(fence)) return VK_NOT_READY;
  const VkResult result = LOCKSTEP_VK_NEXT(vkGetFenceStatus)(device, fence);
  if (result == VK_SUCCESS) note_end({objects().fences[fence], true});
  return result;
}

VkResult wait_for_queue(VkQueue queue) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkQueueWaitIdle)(queue);
  note_end({objects().ordering.signal(number_of(queue))});
  return result;
}

VkResult wait_for_device(VkDevice device) {
  const record::Call call;
  const VkResult result = LOCKSTEP_VK_NEXT(vkDeviceWaitIdle)(device);
  record::Wait wait;
  for (const auto& [id, command] : call->pending()) wait.commands.push_back(id);
  note_end(wait);
  return result;
}

}  // namespace

Hooks queue_hooks() {
  return {LOCKSTEP_VK_HOOK(vkQueueSubmit, submit),
          LOCKSTEP_VK_HOOK(vkWaitForFences, wait_for_fences),
          LOCKSTEP_VK_HOOK(vkGetFenceStatus, fence_status),
          LOCKSTEP_VK_HOOK(vkQueueWaitIdle, wait_for_queue),
          LOCKSTEP_VK_HOOK(vkDeviceWaitIdle, wait_for_device)};
}

}  // namespace lockstep::vk_observer
