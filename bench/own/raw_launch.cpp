#include "raw_launch.hpp"

#include <CL/cl.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <array>
#include <bit>

#include "backends/cuda/api.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "spirv/module.hpp"
#include "support/errors.hpp"

// Nothing here is released: the program ends straight afterwards.

namespace lockstep::bench {
namespace {

constexpr std::size_t kResultBytes = kRawGroupSize * sizeof(float);
constexpr std::size_t kMostDevices = 16;

struct Numbers {
  std::uint32_t rounds = 0;
  float step = 1;
};

void require_zero(int status) {
  if (status != 0)
    throw MachineError("a raw call failed with status " + std::to_string(status) + '.');
}

cl_device_id opencl_device(const std::string& wanted) {
  std::array<cl_platform_id, kMostDevices> platforms{};
  require_zero(clGetPlatformIDs(kMostDevices, platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, kMostDevices> devices{};
    if (platform != nullptr)
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, kMostDevices, devices.data(), nullptr);
    for (cl_device_id device : devices) {
      std::array<char, 512> name{};
      if (device != nullptr)
        clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
      if (std::string_view(name.data()).find(wanted) != std::string_view::npos) return device;
    }
  }
  throw MachineError("OpenCL has no " + wanted + '.');
}

VkPhysicalDevice vulkan_device(const std::string& wanted) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance{};
  require_zero(vkCreateInstance(&info, nullptr, &instance));
  std::array<VkPhysicalDevice, kMostDevices> devices{};
  std::uint32_t count = kMostDevices;
  vkEnumeratePhysicalDevices(instance, &count, devices.data());
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    if (wanted == properties.deviceName) return device;
  }
  throw MachineError("Vulkan has no " + wanted + '.');
}

std::uint32_t compute_family(VkPhysicalDevice physical) {
  std::array<VkQueueFamilyProperties, kMostDevices> families{};
  std::uint32_t count = kMostDevices;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  return std::ranges::find_if(
             families,
             [](const auto& each) { return (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; }) -
         families.begin();
}

template <class Info, class Handle>
Handle create(VkDevice device,
              VkResult (*call)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              const std::type_identity_t<Info>& info) {
  Handle handle{};
  require_zero(call(device, &info, nullptr, &handle));
  return handle;
}

VkDescriptorSet bind_a_buffer(VkDevice device, VkDescriptorSetLayout layout) {
  VkBuffer buffer = create(device, vkCreateBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = kResultBytes,
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  const auto type = static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits));
  vkBindBufferMemory(device, buffer,
                     create(device, vkAllocateMemory,
                            {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type}),
                     0);

  const VkDescriptorPoolSize one{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  VkDescriptorPool pool =
      create(device, vkCreateDescriptorPool,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &one});
  const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pool, 1, &layout};
  VkDescriptorSet set{};
  require_zero(vkAllocateDescriptorSets(device, &wanted, &set));
  const VkDescriptorBufferInfo whole{buffer, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = one.type,
                                   .pBufferInfo = &whole};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  return set;
}

}  // namespace

void with_raw_opencl(const KernelSource& source, const std::string& device_name,
                     const RawUser& use) {
  cl_device_id device = opencl_device(device_name);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* text = source.text.c_str();
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  require_zero(
      clBuildProgram(program, 1, &device, "-DREAL=float -DVECTOR=float", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, source.entry.c_str(), nullptr);
  cl_mem results = clCreateBuffer(context, CL_MEM_READ_WRITE, kResultBytes, nullptr, nullptr);

  use([&](int launches) {
    const Numbers numbers;
    const std::size_t threads = kRawGroupSize;
    for (int i = 0; i < launches; ++i) {
      clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&results));
      clSetKernelArg(kernel, 1, sizeof numbers.rounds, &numbers.rounds);
      clSetKernelArg(kernel, 2, sizeof numbers.step, &numbers.step);
      require_zero(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, &threads, 0, nullptr,
                                          nullptr));
    }
    require_zero(clFinish(queue));
  });
}

void with_raw_vulkan(const KernelSource& source, const std::string& device_name,
                     const RawUser& use) {
  VkPhysicalDevice physical = vulkan_device(device_name);
  const std::uint32_t family = compute_family(physical);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  const VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1,
                                       &queues};
  VkDevice device{};
  require_zero(vkCreateDevice(physical, &device_info, nullptr, &device));
  VkQueue queue{};
  vkGetDeviceQueue(device, family, 0, &queue);

  constexpr auto kStage = VK_SHADER_STAGE_COMPUTE_BIT;
  const std::vector<std::uint32_t> code = spirv::compile_shader(source, false);
  VkShaderModule module = create(
      device, vkCreateShaderModule,
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(), code.data()});
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, kStage};
  VkDescriptorSetLayout set_layout =
      create(device, vkCreateDescriptorSetLayout,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
  const VkPushConstantRange range{kStage, 0, sizeof(Numbers)};
  VkPipelineLayout layout = create(
      device, vkCreatePipelineLayout,
      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range});
  const VkComputePipelineCreateInfo pipeline_info{
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      nullptr,
      0,
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kStage, module, "main"},
      layout};
  VkPipeline pipeline{};
  require_zero(vkCreateComputePipelines(device, nullptr, 1, &pipeline_info, nullptr, &pipeline));
  VkDescriptorSet set = bind_a_buffer(device, set_layout);

  VkCommandPool pool = create(device, vkCreateCommandPool,
                              {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                               VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family});
  const VkCommandBufferAllocateInfo wanted{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                           pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands{};
  require_zero(vkAllocateCommandBuffers(device, &wanted, &commands));
  VkFence fence = create(device, vkCreateFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});

  use([&](int launches) {
    const Numbers numbers;
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkMemoryBarrier in_order{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                   VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkBeginCommandBuffer(commands, &begin);
    for (int i = 0; i < launches; ++i) {
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &in_order, 0, nullptr, 0,
                           nullptr);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                              nullptr);
      vkCmdPushConstants(commands, layout, kStage, 0, sizeof numbers, &numbers);
      vkCmdDispatch(commands, 1, 1, 1);
    }
    vkEndCommandBuffer(commands);
    const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .commandBufferCount = 1,
                                  .pCommandBuffers = &commands};
    require_zero(vkQueueSubmit(queue, 1, &submission, fence));
    require_zero(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkResetFences(device, 1, &fence);
  });
}

void with_raw_cuda(const KernelSource& source, int card, const RawUser& use) {
  const cuda::Api& driver = cuda::api();
  int major = 0;
  int minor = 0;
  driver.device_attribute(&major, cuda::kCapabilityMajor, card);
  driver.device_attribute(&minor, cuda::kCapabilityMinor, card);
  const cuda::CompiledKernel compiled = cuda::compile_with_nvrtc(source, (10 * major) + minor);
  cuda::Handle module = nullptr;
  driver.load_module(&module, compiled.image.data());
  cuda::Handle function = nullptr;
  driver.get_function(&function, module, compiled.mangled_name.c_str());
  cuda::Address results = 0;
  driver.allocate(&results, kResultBytes);
  auto* const synchronize = driver.library.function<int()>("cuCtxSynchronize");

  use([&](int launches) {
    Numbers numbers;
    std::array<void*, 3> arguments{&results, &numbers.rounds, &numbers.step};
    for (int i = 0; i < launches; ++i)
      driver.launch(function, 1, 1, 1, kRawGroupSize, 1, 1, 0, nullptr, arguments.data(), nullptr);
    require_zero(synchronize());
  });
}

}  // namespace lockstep::bench
