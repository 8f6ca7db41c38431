// How the layer joins the loader's chain.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "host/observers/vk_observer/observer.hpp"

namespace lockstep::vk_observer {
namespace {

VkInstance the_instance = VK_NULL_HANDLE;
PFN_vkGetInstanceProcAddr next_instance_function = nullptr;

template <class Function>
Function of_instance(const char* name) {
  return reinterpret_cast<Function>(next_instance_function(the_instance, name));
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  // The validation layer is told to log an error and then trap, inside the call that is at fault.
  // The checker reads the log, and this gives it the place.
  std::signal(SIGTRAP, [](int /*signal*/) {
    stop({.kind = FindingKind::bad_launch, .code = FindingCode::left_to_validation});
  });
  next_instance_function = record::take_link<VkLayerInstanceCreateInfo>(
                               info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                               ->pfnNextGetInstanceProcAddr;
  the_instance = VK_NULL_HANDLE;
  const VkResult result =
      of_instance<PFN_vkCreateInstance>("vkCreateInstance")(info, allocator, instance);
  if (result == VK_SUCCESS) the_instance = *instance;
  return result;
}

void describe(VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties{};
  of_instance<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties")(physical,
                                                                                  &properties);
  objects().seconds_a_tick = 1e-9 * properties.limits.timestampPeriod;
  const auto list_families = of_instance<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
      "vkGetPhysicalDeviceQueueFamilyProperties");
  std::uint32_t count = 0;
  list_families(physical, &count, nullptr);
  objects().families.resize(count);
  list_families(physical, &count, objects().families.data());
  record::Device device{properties.deviceName};
  for (const VkQueueFamilyProperties& family : objects().families) {
    if ((family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    device.queues = std::max(device.queues, family.queueCount);
  }
  record::Call()->add(device);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  const record::Call call;
  if (objects().device != VK_NULL_HANDLE) refuse();
  objects().next_device_function = record::take_link<VkLayerDeviceCreateInfo>(
                                       info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                                       ->pfnNextGetDeviceProcAddr;
  describe(physical);
  const VkResult result =
      of_instance<PFN_vkCreateDevice>("vkCreateDevice")(physical, info, allocator, device);
  if (result == VK_SUCCESS) objects().device = *device;
  return result;
}

void destroy_device(VkDevice device, const VkAllocationCallbacks* allocator) {
  const record::Call call;
  for (VkQueryPool pool : objects().query_pools) {
    LOCKSTEP_VK_NEXT(vkDestroyQueryPool)(device, pool, nullptr);
  }
  LOCKSTEP_VK_NEXT(vkDestroyDevice)(device, allocator);
  objects() = {};
}

Hooks device_hooks() {
  Hooks hooks{LOCKSTEP_VK_HOOK(vkDestroyDevice, destroy_device)};
  hooks.merge(resource_hooks());
  hooks.merge(command_hooks());
  hooks.merge(queue_hooks());
  for (const char* name :
       {"vkQueueSubmit2", "vkCmdPipelineBarrier2", "vkCmdCopyBuffer2", "vkCmdWaitEvents",
        "vkCmdWaitEvents2", "vkWaitSemaphores", "vkSignalSemaphore", "vkGetSemaphoreCounterValue",
        "vkCmdExecuteCommands", "vkCmdDispatchIndirect", "vkCmdDispatchBase",
        "vkCmdPushDescriptorSet", "vkUpdateDescriptorSetWithTemplate", "vkGetBufferDeviceAddress",
        "vkCreateImage", "vkCreateBufferView", "vkMapMemory2"}) {
    hooks[name] = refuse;
  }
  return hooks;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  static const Hooks hooks = device_hooks();
  std::string_view plain = name;
  if (plain == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (plain.ends_with("KHR")) plain.remove_suffix(3);
  const PFN_vkVoidFunction next = objects().next_device_function(device, name);
  return next != nullptr && hooks.contains(plain) ? hooks.at(plain) : next;
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  static const Hooks hooks{LOCKSTEP_VK_HOOK(vkGetInstanceProcAddr, instance_function),
                           LOCKSTEP_VK_HOOK(vkGetDeviceProcAddr, device_function),
                           LOCKSTEP_VK_HOOK(vkCreateInstance, create_instance),
                           LOCKSTEP_VK_HOOK(vkCreateDevice, create_device)};
  if (hooks.contains(name)) return hooks.at(name);
  return next_instance_function != nullptr ? next_instance_function(instance, name) : nullptr;
}

}  // namespace

Objects& objects() {
  // Never destroyed, since a program may keep its device in a static object.
  static auto* const all = new Objects;
  return *all;
}

void stop(const Finding& finding, const record::Origin& origin) {
  record::Call()->add(record::Fault{finding, origin});
  std::fflush(nullptr);
  ::_exit(1);
}

void refuse() {
  stop({.kind = FindingKind::unsupported,
        .title = "the check cannot follow this Vulkan call",
        .cure = "Keep to one device, buffers in descriptor sets, primary command buffers, "
                "`pipelineBarrier`, `submit`, fences and binary semaphores."});
}

}  // namespace lockstep::vk_observer

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = lockstep::vk_observer::instance_function;
  interface->pfnGetDeviceProcAddr = lockstep::vk_observer::device_function;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
