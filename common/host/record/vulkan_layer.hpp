#pragma once

#include <vulkan/vk_layer.h>

#include <map>
#include <string_view>
#include <utility>

// What any Vulkan layer needs to join the loader's chain.

/// An entry in a table of Hooks.
#define LOCKSTEP_VK_HOOK(name, function) \
  {#name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(function))}

namespace lockstep::record {

using Hooks = std::map<std::string_view, PFN_vkVoidFunction>;

/// Takes this layer's link off the chain that the loader has put in a create info.
template <class LayerInfo>
auto* take_link(const void* chain, VkStructureType type) {
  const auto* info = static_cast<const LayerInfo*>(chain);
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
    info = static_cast<const LayerInfo*>(info->pNext);
  }
  return std::exchange(const_cast<LayerInfo*>(info)->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

}  // namespace lockstep::record
