#include "compute/driver.hpp"

#include "backends/vulkan/device.hpp"

namespace lockstep::vulkan {
namespace {

DeviceKind kind_of(vk::PhysicalDeviceType type) {
  if (type == vk::PhysicalDeviceType::eCpu) return DeviceKind::cpu;
  return type == vk::PhysicalDeviceType::eDiscreteGpu ? DeviceKind::gpu
                                                      : DeviceKind::integrated_gpu;
}

std::string driver_of(const vk::raii::PhysicalDevice& physical) {
  if (!has_extension(physical, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) return "Vulkan 1.1";
  const auto driver =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
          .get<vk::PhysicalDeviceDriverProperties>();
  return fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data());
}

std::string pci_address(const vk::raii::PhysicalDevice& physical) {
  if (!has_extension(physical, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) return {};
  const auto place = physical
                         .getProperties2<vk::PhysicalDeviceProperties2,
                                         vk::PhysicalDevicePCIBusInfoPropertiesEXT>()
                         .get<vk::PhysicalDevicePCIBusInfoPropertiesEXT>();
  return pci_address_of(place.pciDomain, place.pciBus, place.pciDevice);
}

DeviceInfo describe(const vk::raii::PhysicalDevice& physical, std::size_t index) {
  using Subgroup = vk::SubgroupFeatureFlagBits;
  const auto chain =
      physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>();
  const auto& properties = chain.get<vk::PhysicalDeviceProperties2>().properties;
  const auto& subgroups = chain.get<vk::PhysicalDeviceSubgroupProperties>();
  const vk::PhysicalDeviceLimits& limits = properties.limits;
  const vk::PhysicalDeviceFeatures features = physical.getFeatures();
  const vk::SubgroupFeatureFlags wanted = Subgroup::eVote | Subgroup::eBallot | Subgroup::eShuffle |
                                          Subgroup::eShuffleRelative | Subgroup::eArithmetic;
  const auto extent = [](const auto& axes) { return Extent{axes[0], axes[1], axes[2]}; };
  return {
      .backend = Backend::vulkan,
      .id = fmt::format("vulkan:{}", index),
      .name = properties.deviceName.data(),
      .driver = driver_of(physical),
      .kind = kind_of(properties.deviceType),
      .limits = {.groups = extent(limits.maxComputeWorkGroupCount),
                 .group_size = extent(limits.maxComputeWorkGroupSize),
                 .group_threads = limits.maxComputeWorkGroupInvocations,
                 .shared_bytes = limits.maxComputeSharedMemorySize,
                 .buffer_bytes = limits.maxStorageBufferRange,
                 .offset_alignment = std::max(limits.minStorageBufferOffsetAlignment,
                                              limits.minUniformBufferOffsetAlignment)},
      .features = {.doubles = features.shaderFloat64 == VK_TRUE,
                   .int64 = features.shaderInt64 == VK_TRUE,
                   .subgroups = (subgroups.supportedOperations & wanted) == wanted &&
                                SubgroupControl::of(physical).can_fill},
      .subgroup_size = subgroups.subgroupSize,
      .pci_address = pci_address(physical),
  };
}

class VulkanDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices(Backend /*backend*/) override {
    return guarded([&] {
      // Kept, so that the loader does not unload the drivers only to load them again for open().
      if (listing_ == nullptr) listing_ = new Instance(false);
      std::vector<DeviceInfo> found;
      for (const auto& physical : listing_->physical_devices()) {
        found.push_back(describe(physical, found.size()));
      }
      return found;
    });
  }

  std::unique_ptr<Device> open(Backend /*backend*/, std::size_t index,
                               const DeviceOptions& options) override {
    return guarded([&] {
      auto context = std::make_unique<Context>(index, options.validate);
      DeviceInfo info = describe(context->physical, index);
      return std::make_unique<VulkanDevice>(std::move(info), std::move(context));
    });
  }

 private:
  // Never destroyed: by the time that statics go, the drivers have run their own exit handlers.
  Instance* listing_ = nullptr;
};

}  // namespace
}  // namespace lockstep::vulkan

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::vulkan::VulkanDriver driver;
  return &driver;
}
