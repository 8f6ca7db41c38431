#pragma once

#include <mutex>
#include <span>
#include <variant>

#include "host/inspection/launch_examiner.hpp"
#include "host/record/vulkan_layer.hpp"

// A layer that Vulkan's loader puts between any program and its driver. At each submit it plays the
// command buffers on the emulator first.

/// The driver's function, for a device or for one of its queues or command buffers.
#define LOCKSTEP_VK_DRIVER(handle, name) \
  reinterpret_cast<PFN_##name>(driver_function(handle, #name))

namespace lockstep::vk_layer {

using record::Hooks;

/// Bytes of a memory object.
struct Stretch {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize bytes = 0;
};

struct SetLayout {
  /// By binding.
  std::map<std::uint32_t, VkDescriptorSetLayoutBinding> bindings;
};

struct DescriptorSet {
  SetLayout layout;
  /// The first of each binding.
  std::map<std::uint32_t, Stretch> buffers;

  /// Notes a descriptor that lies `skipped` places on from the start of a binding.
  void write(std::uint32_t binding, std::uint32_t skipped, const VkDescriptorBufferInfo& info);
};

struct Pipeline {
  std::string spirv;
  std::string entry;
  std::map<std::uint32_t, std::uint64_t> constants;
};

struct Dispatch {
  std::shared_ptr<const Pipeline> pipeline;
  /// A set is read when the work is submitted, since it may be updated after it is bound.
  struct Bound {
    std::shared_ptr<const DescriptorSet> set;
    std::map<std::uint32_t, std::uint32_t> dynamic_offsets;
  };
  std::map<std::uint32_t, Bound> sets;
  std::vector<std::byte> pushed;
  std::variant<Extent, Stretch> groups;
};
struct CopyCommand {
  Stretch from;
  Stretch to;
};
/// A fill or an update: `pattern` again and again.
struct WriteCommand {
  Stretch to;
  std::vector<std::byte> pattern;
};
/// It writes to a buffer in a way that cannot be played.
struct OpaqueCommand {
  std::string name;
  bool is_a_dispatch = name.starts_with("vkCmdDispatch");
};
using Command = std::variant<Dispatch, CopyCommand, WriteCommand, OpaqueCommand>;

struct Recording {
  /// What the next dispatch will have.
  Dispatch state;
  std::vector<Command> commands;
};

struct DeviceNotes {
  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr next = nullptr;
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t subgroup_size = kModelLanes;
  /// Values of timeline semaphores that submitted work may still be waiting for.
  std::multimap<VkSemaphore, std::uint64_t> awaited;
};

/// A handle may be used again, so making an object resets its entry.
struct Notes {
  std::recursive_mutex mutex;
  foreign::LaunchExaminer examiner{Backend::vulkan};
  /// By the loader's key.
  std::map<const void*, DeviceNotes> devices;
  /// The layer keeps each one mapped, and hands the program parts of that.
  std::map<VkDeviceMemory, std::span<std::byte>> memories;
  std::map<VkBuffer, Stretch> buffers;
  std::map<VkShaderModule, std::string> shaders;
  std::map<VkPipeline, std::shared_ptr<const Pipeline>> pipelines;
  std::map<VkDescriptorSetLayout, SetLayout> set_layouts;
  std::map<VkDescriptorSet, std::shared_ptr<DescriptorSet>> sets;
  std::map<VkDescriptorUpdateTemplate, std::vector<VkDescriptorUpdateTemplateEntry>> templates;
  std::map<VkSemaphore, bool> is_timeline;
  std::map<VkCommandBuffer, Recording> recordings;
};

/// Holds the lock for as long as it lives.
class Locked {
 public:
  Locked();
  Notes* operator->() const { return notes_; }

 private:
  Notes* notes_;
  std::scoped_lock<std::recursive_mutex> lock_;
};

DeviceNotes& device_of(const void* handle);
PFN_vkVoidFunction driver_function(const void* handle, const char* name);

/// A structure in a chain of them; null if there is none of that type.
template <class Structure>
const Structure* chained(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

/// Takes VK_WHOLE_SIZE too.
Stretch part_of(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes);
void apply(DescriptorSet& set, const VkWriteDescriptorSet& write);
void apply(DescriptorSet& set, VkDescriptorUpdateTemplate recipe, const void* data);

/// Examines the dispatches among the commands. The device must be idle.
void play(const DeviceNotes& device, const std::vector<const Command*>& commands);

Hooks resource_hooks();
Hooks command_hooks();
Hooks queue_hooks();

}  // namespace lockstep::vk_layer
