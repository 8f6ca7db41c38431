#pragma once

#include <set>
#include <span>

#include "host/observers/vk_observer/ordering.hpp"
#include "host/record/vulkan_layer.hpp"

// A Vulkan layer, which lies between the validation layer and the driver.

/// The next layer's function, or the driver's.
#define LOCKSTEP_VK_NEXT(name) \
  reinterpret_cast<PFN_##name>(objects().next_device_function(objects().device, #name))

namespace lockstep::vk_observer {

using record::Hooks;
/// Whether a shader may write to each binding of each set.
using Bindings = std::map<std::pair<std::uint32_t, std::uint32_t>, bool>;

struct Recording {
  /// Holds the command buffer's family of queues.
  VkCommandPool pool = VK_NULL_HANDLE;
  std::vector<std::variant<record::Command, Barrier>> items;
  VkPipeline pipeline = VK_NULL_HANDLE;
  std::map<std::uint32_t, VkDescriptorSet> sets;
  /// Two for each of the first commands, in a free run.
  VkQueryPool timestamps = VK_NULL_HANDLE;
  std::uint32_t commands = 0;
};

/// The program's objects. Use it only during a record::Call.
struct Objects {
  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr next_device_function = nullptr;
  std::vector<VkQueueFamilyProperties> families;
  double seconds_a_tick = 0;

  std::map<VkDeviceMemory, record::Access> memories;
  std::set<record::Id> ever_mapped;
  std::map<VkBuffer, record::Access> buffers;
  std::map<VkShaderModule, Bindings> shaders;
  std::map<VkPipeline, Bindings> pipelines;
  /// By binding.
  std::map<VkDescriptorSet, std::map<std::uint32_t, record::Access>> sets;
  std::map<VkCommandPool, std::uint32_t> pools;
  std::map<VkCommandBuffer, Recording> recordings;
  std::vector<VkQueryPool> query_pools;

  std::map<VkQueue, record::Id> queues;
  /// The commands that each covers.
  std::map<VkFence, std::vector<record::Id>> fences;
  std::map<VkSemaphore, std::vector<record::Id>> semaphores;
  std::set<VkFence> polled;
  /// Where the first of a command's two timestamps is.
  std::map<record::Id, std::pair<VkQueryPool, std::uint32_t>> timed;
  Dependencies ordering;

  /// Takes VK_WHOLE_SIZE too.
  record::Access part_of(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes, bool writes);
};

inline constexpr std::uint32_t kMaxTimedCommands = 32;

Objects& objects();

/// Records a finding, and ends the program.
[[noreturn]] void stop(const Finding& finding, const record::Origin& origin = {});
/// For a call that would give work an order, or a buffer, in ways that the record does not show.
[[noreturn]] void refuse();

Hooks resource_hooks();
Hooks command_hooks();
Hooks queue_hooks();

}  // namespace lockstep::vk_observer
