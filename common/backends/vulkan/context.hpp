#pragma once

#include <fmt/core.h>

#include <memory>
#include <mutex>
#include <vulkan/vulkan_raii.hpp>

#include "support/errors.hpp"

namespace lockstep::vulkan {

/// Runs `action`, turning the API's exceptions into ours.
template <class Action>
auto guarded(Action action) {
  try {
    return action();
  } catch (const vk::SystemError& error) {
    throw MachineError(fmt::format("the Vulkan driver failed in {}.", error.what()));
  }
}

/// The loader, an instance and, on request, the validation layer.
class Instance {
 public:
  /// Throws Unavailable without a loader, a driver or the layer that was asked for.
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  /// Those with Vulkan 1.1 and a compute queue. Throws Unavailable if there are none.
  [[nodiscard]] std::vector<vk::raii::PhysicalDevice> physical_devices() const;
  /// Throws MachineError if validation has said anything since the last call.
  void require_no_complaints();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                   VkDebugUtilsMessageTypeFlagsEXT type,
                                                   const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                   void* self);

  std::mutex mutex_;
  std::string complaints_;
  std::unique_ptr<vk::raii::Context> loader_;
  vk::raii::Instance instance_{nullptr};
  vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
};

/// What VK_EXT_subgroup_size_control lets a pipeline ask for.
struct SubgroupControl {
  /// The lanes that the device reports.
  std::uint32_t size = 1;
  /// Whether a pipeline can ask that every subgroup be full.
  bool can_fill = false;
  /// The largest group whose pipeline can ask for exactly `size` lanes; 0 if none can.
  std::uint32_t most_threads_at_size = 0;

  static SubgroupControl of(const vk::raii::PhysicalDevice& physical);
};

/// A logical device with one compute queue: what buffers, pipelines and submissions share.
struct Context {
  Context(std::size_t index, bool validate);

  [[nodiscard]] vk::raii::CommandBuffer allocate_commands() const;
  /// Makes the commands' writes visible to the host, and submits them.
  [[nodiscard]] vk::raii::Fence submit(const vk::raii::CommandBuffer& commands) const;
  /// Throws KernelError if the device was lost.
  void wait(const vk::raii::Fence& fence);

  Instance instance;
  vk::raii::PhysicalDevice physical;
  vk::PhysicalDeviceLimits limits;
  SubgroupControl subgroups;
  std::uint32_t family;
  std::uint32_t timestamp_bits;
  vk::raii::Device device;
  vk::raii::Queue queue;
  vk::raii::CommandPool pool;
};

/// Starts recording afresh, with a wait for all earlier work.
void begin_commands(const vk::raii::CommandBuffer& commands);

/// Vulkan orders nothing by itself: this puts every later command after every earlier one.
void order_commands(const vk::raii::CommandBuffer& commands);

bool has_extension(const vk::raii::PhysicalDevice& physical, std::string_view name);

}  // namespace lockstep::vulkan
