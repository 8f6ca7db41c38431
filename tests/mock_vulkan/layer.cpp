// A Vulkan layer that stands for drivers such as Intel's, which may run fewer lanes than they
// report unless a pipeline asks for full subgroups. It refuses every pipeline that does not ask.

#include <vulkan/vk_layer.h>

#include <string_view>
#include <utility>

namespace {

PFN_vkGetInstanceProcAddr next_instance_function = nullptr;
PFN_vkGetDeviceProcAddr next_device_function = nullptr;
VkInstance latest_instance = VK_NULL_HANDLE;

template <class LayerInfo>
auto* next_link(const void* chain, VkStructureType type) {
  const auto typed = [](const void* link) {
    return const_cast<LayerInfo*>(static_cast<const LayerInfo*>(link));
  };
  auto* info = typed(chain);
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = typed(info->pNext);
  return std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  next_instance_function = next_link<VkLayerInstanceCreateInfo>(
                               info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                               ->pfnNextGetInstanceProcAddr;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      next_instance_function(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, instance);
  latest_instance = *instance;
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  next_device_function =
      next_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  return reinterpret_cast<PFN_vkCreateDevice>(
      next_instance_function(latest_instance, "vkCreateDevice"))(physical, info, allocator, device);
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  if ((infos->stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT) == 0)
    return VK_ERROR_FEATURE_NOT_PRESENT;
  return reinterpret_cast<PFN_vkCreateComputePipelines>(next_device_function(
      device, "vkCreateComputePipelines"))(device, cache, count, infos, allocator, pipelines);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (wanted == "vkCreateComputePipelines")
    return reinterpret_cast<PFN_vkVoidFunction>(create_pipelines);
  return next_device_function(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(instance_function);
  if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  if (wanted == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(create_device);
  return next_instance_function != nullptr ? next_instance_function(instance, name) : nullptr;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  *interface = {interface->sType, nullptr, 2, instance_function, device_function, nullptr};
  return VK_SUCCESS;
}
