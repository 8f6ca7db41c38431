#include "backends/vulkan/context.hpp"

#include <algorithm>
#include <optional>

#include "findings/finding.hpp"

namespace lockstep::vulkan {
namespace {

using Access = vk::AccessFlagBits;
using Stage = vk::PipelineStageFlagBits;

constexpr const char* kNoDriver =
    "no Vulkan 1.1 driver is installed. Install one with: sudo apt-get install libvulkan1 "
    "mesa-vulkan-drivers";
constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

/// Prefers a family without graphics, which the desktop does not compete for.
std::optional<std::uint32_t> compute_family(const vk::raii::PhysicalDevice& physical) {
  const auto families = physical.getQueueFamilyProperties();
  std::optional<std::uint32_t> best;
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if (!(families[i].queueFlags & vk::QueueFlagBits::eCompute)) continue;
    const bool dedicated = !(families[i].queueFlags & vk::QueueFlagBits::eGraphics);
    if (dedicated && families[i].timestampValidBits > 0) return i;
    if (!best) best = i;
  }
  return best;
}

/// Turns on each feature that a compute shader may use and the device has.
vk::raii::Device make_device(const vk::raii::PhysicalDevice& physical, std::uint32_t family) {
  vk::PhysicalDeviceFeatures2 features;
  std::vector<const char*> extensions;
  const auto chain = [&](auto& link) {
    link.pNext = features.pNext;
    features.pNext = &link;
  };
  const auto offer = [&](const char* extension, auto& link) {
    if (!has_extension(physical, extension)) return;
    extensions.push_back(extension);
    chain(link);
  };
  vk::PhysicalDevice16BitStorageFeatures shorts;
  vk::PhysicalDevice8BitStorageFeatures bytes;
  vk::PhysicalDeviceShaderFloat16Int8Features small_numbers;
  vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
  vk::PhysicalDeviceShaderAtomicInt64Features long_atomics;
  vk::PhysicalDeviceScalarBlockLayoutFeatures scalar_layout;
  vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types;
  vk::PhysicalDeviceSubgroupSizeControlFeaturesEXT subgroup_sizes;
  chain(shorts);
  offer(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, subgroup_sizes);
  offer(VK_KHR_8BIT_STORAGE_EXTENSION_NAME, bytes);
  offer(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, small_numbers);
  offer(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, float_atomics);
  offer(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, long_atomics);
  offer(VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME, scalar_layout);
  offer(VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME, subgroup_types);
  if (has_extension(physical, VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME);
  }
  (*physical).getFeatures2(&features, *physical.getDispatcher());

  const vk::PhysicalDeviceFeatures supported = features.features;
  features.features = vk::PhysicalDeviceFeatures()
                          .setShaderFloat64(supported.shaderFloat64)
                          .setShaderInt64(supported.shaderInt64)
                          .setShaderInt16(supported.shaderInt16);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, family, 1, &priority);
  return {physical, vk::DeviceCreateInfo()
                        .setQueueCreateInfos(queue)
                        .setPEnabledExtensionNames(extensions)
                        .setPNext(&features)};
}

}  // namespace

Instance::Instance(bool validate) {
  try {
    loader_ = std::make_unique<vk::raii::Context>();
  } catch (const std::runtime_error&) {
    throw Unavailable(kNoDriver);
  }
  const vk::ApplicationInfo application("lockstep", 1, "lockstep", 1, VK_API_VERSION_1_2);
  vk::InstanceCreateInfo info({}, &application);
  const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                              VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronization = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
  const auto features = vk::ValidationFeaturesEXT().setEnabledValidationFeatures(synchronization);
  if (validate) {
    info.setPEnabledLayerNames(kValidationLayer).setPEnabledExtensionNames(extensions);
    info.setPNext(&features);
  }
  try {
    instance_ = vk::raii::Instance(*loader_, info);
  } catch (const vk::LayerNotPresentError&) {
    throw Unavailable(
        "Vulkan's validation layer is missing. Install it with: sudo apt-get install "
        "vulkan-validationlayers");
  } catch (const vk::SystemError&) {
    throw Unavailable(kNoDriver);
  }
  if (!validate) return;

  // The C structure, because the callback's C++ type differs between releases of Vulkan-Hpp.
  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = on_message,
      .pUserData = this};
  messenger_ = instance_.createDebugUtilsMessengerEXT(listener);
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                              VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
  auto& instance = *static_cast<Instance*>(self);
  const std::scoped_lock lock(instance.mutex_);
  instance.complaints_.append("\n").append(data->pMessage);
  return VK_FALSE;
}

void Instance::require_no_complaints() {
  const std::scoped_lock lock(mutex_);
  if (complaints_.empty()) return;
  throw MachineError("Vulkan validation reported:" + std::exchange(complaints_, {}));
}

std::vector<vk::raii::PhysicalDevice> Instance::physical_devices() const {
  std::vector<vk::raii::PhysicalDevice> usable;
  try {
    for (vk::raii::PhysicalDevice& physical : instance_.enumeratePhysicalDevices()) {
      if (physical.getProperties().apiVersion >= VK_API_VERSION_1_1 && compute_family(physical)) {
        usable.push_back(std::move(physical));
      }
    }
  } catch (const vk::InitializationFailedError&) {
    throw Unavailable(kNoDriver);
  }
  if (usable.empty()) throw Unavailable(kNoDriver);
  return usable;
}

SubgroupControl SubgroupControl::of(const vk::raii::PhysicalDevice& physical) {
  using Basics = vk::PhysicalDeviceSubgroupProperties;
  using Features = vk::PhysicalDeviceSubgroupSizeControlFeaturesEXT;
  using Sizes = vk::PhysicalDeviceSubgroupSizeControlPropertiesEXT;
  SubgroupControl control{
      physical.getProperties2<vk::PhysicalDeviceProperties2, Basics>().get<Basics>().subgroupSize};
  if (!has_extension(physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) return control;
  const auto features =
      physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().get<Features>();
  const auto sizes = physical.getProperties2<vk::PhysicalDeviceProperties2, Sizes>().get<Sizes>();
  control.can_fill = features.computeFullSubgroups == VK_TRUE;
  if (features.subgroupSizeControl == VK_TRUE &&
      (sizes.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute)) {
    control.most_threads_at_size = control.size * sizes.maxComputeWorkgroupSubgroups;
  }
  return control;
}

Context::Context(std::size_t index, bool validate)
    : instance(validate),
      physical(std::move(instance.physical_devices().at(index))),
      limits(physical.getProperties().limits),
      subgroups(SubgroupControl::of(physical)),
      family(compute_family(physical).value_or(0)),
      timestamp_bits(physical.getQueueFamilyProperties()[family].timestampValidBits),
      device(make_device(physical, family)),
      queue(device, family, 0),
      pool(device, {vk::CommandPoolCreateFlagBits::eTransient |
                        vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                    family}) {}

vk::raii::CommandBuffer Context::allocate_commands() const {
  return std::move(device.allocateCommandBuffers({*pool, vk::CommandBufferLevel::ePrimary, 1})[0]);
}

void begin_commands(const vk::raii::CommandBuffer& commands) {
  commands.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  order_commands(commands);
}

vk::raii::Fence Context::submit(const vk::raii::CommandBuffer& commands) const {
  commands.pipelineBarrier(Stage::eTransfer, Stage::eHost, {},
                           vk::MemoryBarrier(Access::eTransferWrite, Access::eHostRead), {}, {});
  commands.end();
  vk::raii::Fence fence(device, vk::FenceCreateInfo());
  queue.submit(vk::SubmitInfo().setCommandBuffers(*commands), *fence);
  return fence;
}

void Context::wait(const vk::raii::Fence& fence) {
  try {
    while (device.waitForFences(*fence, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) {
    }
  } catch (const vk::DeviceLostError&) {
    throw crash_error("The Vulkan driver lost the device while the shader ran.");
  }
  instance.require_no_complaints();
}

void order_commands(const vk::raii::CommandBuffer& commands) {
  const vk::PipelineStageFlags stages = Stage::eComputeShader | Stage::eTransfer;
  const vk::AccessFlags writes = Access::eShaderWrite | Access::eTransferWrite;
  const vk::AccessFlags reads = Access::eShaderRead | Access::eUniformRead | Access::eTransferRead;
  commands.pipelineBarrier(stages, stages, {}, vk::MemoryBarrier(writes, reads | writes), {}, {});
}

bool has_extension(const vk::raii::PhysicalDevice& physical, std::string_view name) {
  const auto extensions = physical.enumerateDeviceExtensionProperties();
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const auto& extension) { return name == extension.extensionName.data(); });
}

}  // namespace lockstep::vulkan
