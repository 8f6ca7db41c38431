// How the layer joins the loader's chain, and which devices the program sees.

#include "host/layers/vk_layer/layer.hpp"

#include <algorithm>

namespace lockstep::vk_layer {
namespace {

struct Instance {
  PFN_vkGetInstanceProcAddr next = nullptr;
  /// The next layer's. Asked for them later, the loader would give the first layer's.
  Hooks functions;
};

/// An instance shares it with its physical devices, and a device with its queues.
const void* key_of(const void* handle) { return *static_cast<const void* const*>(handle); }

Instance& instance_of(const void* handle) {
  static auto* const instances = new std::map<const void*, Instance>;
  const Locked notes;
  return (*instances)[key_of(handle)];
}

#define LOCKSTEP_VK_INSTANCE(of, name) \
  reinterpret_cast<PFN_##name>(instance_of(of).functions.at(#name))

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  const PFN_vkGetInstanceProcAddr next =
      record::take_link<VkLayerInstanceCreateInfo>(info->pNext,
                                                   VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      next(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, instance);
  if (result != VK_SUCCESS) return result;
  Instance& made = instance_of(*instance) = {next};
  for (const char* name :
       {"vkEnumeratePhysicalDevices", "vkGetPhysicalDeviceMemoryProperties",
        "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2", "vkCreateDevice"})
    made.functions[name] = next(*instance, name);
  return result;
}

bool host_sees_all_memory(VkPhysicalDevice physical) {
  VkPhysicalDeviceMemoryProperties memory{};
  LOCKSTEP_VK_INSTANCE(physical, vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
  return std::ranges::all_of(
      std::span(memory.memoryTypes).first(memory.memoryTypeCount), [](const VkMemoryType& type) {
        return (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
      });
}

/// Only those whose buffers can be read with no commands of our own, if there are any.
VkResult list_devices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
  const auto list = LOCKSTEP_VK_INSTANCE(instance, vkEnumeratePhysicalDevices);
  std::uint32_t all = 0;
  if (const VkResult result = list(instance, &all, nullptr); result != VK_SUCCESS) return result;
  std::vector<VkPhysicalDevice> found(all);
  list(instance, &all, found.data());
  if (std::ranges::any_of(found, host_sees_all_memory))
    std::erase_if(found, std::not_fn(host_sees_all_memory));
  const auto kept = static_cast<std::uint32_t>(found.size());
  *count = devices != nullptr ? std::min(*count, kept) : kept;
  if (devices != nullptr) std::copy_n(found.begin(), *count, devices);
  return *count < kept ? VK_INCOMPLETE : VK_SUCCESS;
}

void pose_as_gpu(VkPhysicalDeviceProperties& properties) {
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
    properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* result) {
  LOCKSTEP_VK_INSTANCE(physical, vkGetPhysicalDeviceProperties)(physical, result);
  pose_as_gpu(*result);
}

void properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* result) {
  LOCKSTEP_VK_INSTANCE(physical, vkGetPhysicalDeviceProperties2)(physical, result);
  pose_as_gpu(result->properties);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  DeviceNotes made{.next = record::take_link<VkLayerDeviceCreateInfo>(
                               info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                               ->pfnNextGetDeviceProcAddr};
  const VkResult result =
      LOCKSTEP_VK_INSTANCE(physical, vkCreateDevice)(physical, info, allocator, device);
  if (result != VK_SUCCESS) return result;
  made.device = *device;
  LOCKSTEP_VK_INSTANCE(physical, vkGetPhysicalDeviceMemoryProperties)(physical, &made.memory);
  // The program may have shaped its shaders for this size.
  VkPhysicalDeviceSubgroupProperties subgroups{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &subgroups};
  properties2(physical, &all);
  if (subgroups.subgroupSize > 0 && subgroups.subgroupSize <= 64)
    made.subgroup_size = subgroups.subgroupSize;
  device_of(*device) = made;
  return result;
}

/// An extension's function has the hook of its namesake in the core.
PFN_vkVoidFunction hooked(const Hooks& hooks, std::string_view name, PFN_vkVoidFunction next) {
  if (!hooks.contains(name) && name.ends_with("KHR")) name.remove_suffix(3);
  return next != nullptr && hooks.contains(name) ? hooks.at(name) : next;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  static const Hooks* const hooks = [] {
    auto* all = new Hooks{LOCKSTEP_VK_HOOK(vkGetDeviceProcAddr, device_function)};
    for (Hooks more : {resource_hooks(), command_hooks(), queue_hooks()}) all->merge(more);
    return all;
  }();
  return hooked(*hooks, name, device_of(device).next(device, name));
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  static const auto* const always =
      new Hooks{LOCKSTEP_VK_HOOK(vkGetInstanceProcAddr, instance_function),
                LOCKSTEP_VK_HOOK(vkGetDeviceProcAddr, device_function),
                LOCKSTEP_VK_HOOK(vkCreateInstance, create_instance),
                LOCKSTEP_VK_HOOK(vkCreateDevice, create_device)};
  static const auto* const hooks =
      new Hooks{LOCKSTEP_VK_HOOK(vkEnumeratePhysicalDevices, list_devices),
                LOCKSTEP_VK_HOOK(vkGetPhysicalDeviceProperties, properties),
                LOCKSTEP_VK_HOOK(vkGetPhysicalDeviceProperties2, properties2)};
  if (always->contains(name)) return always->at(name);
  return instance != VK_NULL_HANDLE
             ? hooked(*hooks, name, instance_of(instance).next(instance, name))
             : nullptr;
}

Notes* the_notes() {
  // Never destroyed, since a program may keep its device in a static object.
  static Notes* const all = [] {
    std::atexit([] { Locked()->examiner.reporter().save(); });
    return new Notes;
  }();
  return all;
}

}  // namespace

Locked::Locked() : notes_(the_notes()), lock_(notes_->mutex) {}

DeviceNotes& device_of(const void* handle) { return Locked()->devices[key_of(handle)]; }

PFN_vkVoidFunction driver_function(const void* handle, const char* name) {
  const DeviceNotes& device = device_of(handle);
  const PFN_vkVoidFunction core = device.next(device.device, name);
  return core != nullptr ? core : device.next(device.device, (std::string(name) + "KHR").c_str());
}

}  // namespace lockstep::vk_layer

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = lockstep::vk_layer::instance_function;
  interface->pfnGetDeviceProcAddr = lockstep::vk_layer::device_function;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
