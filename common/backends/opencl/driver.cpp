#include "compute/driver.hpp"

#include <cstdlib>

#include "backends/opencl/device.hpp"
#include "support/disk.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::opencl {
namespace {

// OpenCL limits the size of a launch only by size_t; this keeps a group's number in an int.
constexpr std::uint32_t kMaxGroups = 0x7FFFFFFF;

std::vector<cl::Device> all_devices() {
  std::vector<cl::Device> all;
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(0, nullptr, &platform_count) == CL_SUCCESS && platform_count > 0) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
      cl_uint count = 0;
      if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
        continue;
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      all.insert(all.end(), devices.begin(), devices.end());
    }
  }
  std::erase_if(all, [](const cl::Device& device) {
    return device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE;
  });
  if (all.empty()) {
    if (platform_count > 0) require_writable_cache();
    throw Unavailable(
        "no OpenCL driver is installed. Install one with: sudo apt-get install pocl-opencl-icd");
  }
  return all;
}

DeviceKind kind_of(const cl::Device& device) {
  if ((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0) return DeviceKind::cpu;
  cl_bool unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
  return unified == CL_TRUE ? DeviceKind::integrated_gpu : DeviceKind::gpu;
}

std::string pci_address(const cl::Device& device, const std::string& extensions) {
  if (!contains(extensions, "cl_khr_pci_bus_info")) return {};
  cl_device_pci_bus_info_khr place{};
  clGetDeviceInfo(device(), CL_DEVICE_PCI_BUS_INFO_KHR, sizeof place, &place, nullptr);
  return pci_address_of(place.pci_domain, place.pci_bus, place.pci_device);
}

DeviceInfo describe(const cl::Device& device, std::size_t index) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  return {
      .backend = Backend::opencl,
      .id = fmt::format("opencl:{}", index),
      .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
      .driver = fmt::format("{} {}", platform.getInfo<CL_PLATFORM_NAME>(),
                            device.getInfo<CL_DRIVER_VERSION>()),
      .kind = kind_of(device),
      .limits = {.groups = {kMaxGroups, kMaxGroups, kMaxGroups},
                 .group_size = {narrow<std::uint32_t>(sizes.at(0)),
                                narrow<std::uint32_t>(sizes.at(1)),
                                narrow<std::uint32_t>(sizes.at(2))},
                 .group_threads =
                     narrow<std::uint32_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
                 .shared_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                 .buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                 .offset_alignment = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8},
      .features = {.doubles = contains(extensions, "cl_khr_fp64"),
                   .int64 = device.getInfo<CL_DEVICE_PROFILE>() == "FULL_PROFILE",
                   .subgroups = contains(extensions, "cl_khr_subgroups") &&
                                contains(extensions, "cl_khr_subgroup_shuffle")},
      .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .pci_address = pci_address(device, extensions),
      .cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
  };
}

class ClDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices(Backend /*backend*/) override {
    return guarded([] {
      std::vector<DeviceInfo> found;
      for (const cl::Device& device : all_devices())
        found.push_back(describe(device, found.size()));
      return found;
    });
  }

  std::unique_ptr<Device> open(Backend /*backend*/, std::size_t index,
                               const DeviceOptions& options) override {
    // Otherwise PoCL compiles again for each group size.
    if (options.quick_compile) ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    // PoCL links each kernel, and the self-contained archive brings a linker for that alone.
    if (const auto linker = installation_root() / "system" / "linker";
        std::filesystem::exists(linker))
      ::setenv("COMPILER_PATH", linker.c_str(), 1);
    return guarded([&] {
      const cl::Device device = all_devices().at(index);
      return std::make_unique<ClDevice>(describe(device, index), device);
    });
  }
};

}  // namespace
}  // namespace lockstep::opencl

extern "C" lockstep::Driver* lockstep_driver() {
  static lockstep::opencl::ClDriver driver;
  return &driver;
}
