// Smooths the floats in x.bin ROUNDS times into y.bin, and writes their sum to total.bin.
//
//   glslc smooth.comp -o smooth.spv
//   c++ -std=c++20 -O2 vulkan.cpp -o program -ldl
//   ./program ROUNDS

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

constexpr std::uint32_t kGroupSize = 64;  // As in smooth.comp.
constexpr std::uint64_t kTimeLimitNanoseconds = 60'000'000'000;

template <class T>
std::vector<T> read_file(const std::string& name) {
  std::ifstream file(name, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot open " + name);
  std::vector<T> values(static_cast<std::size_t>(file.tellg()) / sizeof(T));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  if (values.empty()) throw std::runtime_error(name + " is empty");
  return values;
}

template <class T>
void write_file(const std::string& name, const T* values, std::size_t count) {
  std::ofstream file(name, std::ios::binary);
  file.write(reinterpret_cast<const char*>(values), count * sizeof(T));
  if (!file.flush()) throw std::runtime_error("cannot write " + name);
}

using Access = vk::AccessFlagBits;
using Memory = vk::MemoryPropertyFlagBits;
using Stage = vk::PipelineStageFlagBits;

// A GPU if there is one, and otherwise any device.
vk::raii::PhysicalDevice choose_device(const vk::raii::Instance& instance) {
  vk::raii::PhysicalDevices all(instance);
  for (const auto type :
       {vk::PhysicalDeviceType::eDiscreteGpu, vk::PhysicalDeviceType::eIntegratedGpu}) {
    for (vk::raii::PhysicalDevice& each : all) {
      if (each.getProperties().deviceType == type) return std::move(each);
    }
  }
  return std::move(all.at(0));
}

// Objects are destroyed in the reverse of this order, as Vulkan requires.
struct Gpu {
  vk::raii::Context context;
  vk::ApplicationInfo application{"lesson", 1, nullptr, 0, VK_API_VERSION_1_1};
  vk::raii::Instance instance{context, vk::InstanceCreateInfo({}, &application)};
  vk::raii::PhysicalDevice physical = choose_device(instance);
  std::uint32_t family = 0;
  std::uint32_t queue_count = 0;
  vk::raii::Device device = nullptr;
  vk::raii::CommandPool command_pool = nullptr;

  // Queues come in families. This takes up to two from the largest family that can compute.
  Gpu() {
    const auto families = physical.getQueueFamilyProperties();
    for (std::uint32_t i = 0; i < families.size(); ++i) {
      const bool computes = static_cast<bool>(families[i].queueFlags & vk::QueueFlagBits::eCompute);
      if (!computes || families[i].queueCount <= queue_count) continue;
      family = i;
      queue_count = families[i].queueCount;
    }
    queue_count = std::min(queue_count, 2U);
    const std::array priorities{1.0F, 1.0F};
    const vk::DeviceQueueCreateInfo queues({}, family, queue_count, priorities.data());
    device = physical.createDevice({{}, queues});
    command_pool =
        device.createCommandPool({vk::CommandPoolCreateFlagBits::eResetCommandBuffer, family});
  }

  [[nodiscard]] vk::raii::CommandBuffer command_buffer() const {
    return std::move(
        device.allocateCommandBuffers({*command_pool, vk::CommandBufferLevel::ePrimary, 1})[0]);
  }
};

// A buffer is only a description. Its memory is allocated apart, and then bound to it.
struct Buffer {
  static constexpr vk::MemoryPropertyFlags kOnHost = Memory::eHostVisible | Memory::eHostCoherent;

  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer buffer = nullptr;

  Buffer(const Gpu& gpu, vk::DeviceSize bytes, vk::MemoryPropertyFlags needed = kOnHost) {
    using Usage = vk::BufferUsageFlagBits;
    buffer = gpu.device.createBuffer(
        {{}, bytes, Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst});
    const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
    const vk::PhysicalDeviceMemoryProperties types = gpu.physical.getMemoryProperties();
    // The host reads cached memory many times faster, so that is tried first.
    for (const vk::MemoryPropertyFlags wanted : {needed | Memory::eHostCached, needed}) {
      for (std::uint32_t i = 0; i < types.memoryTypeCount; ++i) {
        const bool allowed = ((needs.memoryTypeBits >> i) & 1) != 0;
        if (!allowed || (types.memoryTypes[i].propertyFlags & wanted) != wanted) continue;
        memory = gpu.device.allocateMemory({needs.size, i});
        buffer.bindMemory(*memory, 0);
        return;
      }
    }
    throw std::runtime_error("the device has no such memory");
  }
};

// The shape of a shader's arguments: buffers at bindings 0, 1, ..., and bytes of push constants.
struct Layout {
  vk::raii::DescriptorSetLayout of_set = nullptr;
  vk::raii::PipelineLayout of_pipeline = nullptr;
  vk::raii::DescriptorPool pool = nullptr;

  Layout(const Gpu& gpu, std::uint32_t buffers, std::uint32_t constant_bytes) {
    constexpr std::uint32_t kMostSets = 4;
    constexpr auto kType = vk::DescriptorType::eStorageBuffer;
    std::vector<vk::DescriptorSetLayoutBinding> bindings(buffers);
    for (std::uint32_t i = 0; i < buffers; ++i) {
      bindings[i] = {i, kType, 1, vk::ShaderStageFlagBits::eCompute};
    }
    of_set = gpu.device.createDescriptorSetLayout({{}, bindings});
    const vk::PushConstantRange constants(vk::ShaderStageFlagBits::eCompute, 0, constant_bytes);
    of_pipeline = gpu.device.createPipelineLayout({{}, *of_set, constants});
    const vk::DescriptorPoolSize room(kType, kMostSets * buffers);
    pool = gpu.device.createDescriptorPool(
        {vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, kMostSets, room});
  }

  // A descriptor set that gives these buffers to bindings 0, 1, ...
  [[nodiscard]] vk::raii::DescriptorSet set_of(const Gpu& gpu,
                                               const std::vector<vk::Buffer>& buffers) const {
    vk::raii::DescriptorSet set = std::move(gpu.device.allocateDescriptorSets({*pool, *of_set})[0]);
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
      const vk::DescriptorBufferInfo whole(buffers[i], 0, VK_WHOLE_SIZE);
      gpu.device.updateDescriptorSets(
          vk::WriteDescriptorSet(*set, i, 0, vk::DescriptorType::eStorageBuffer, {}, whole), {});
    }
    return set;
  }
};

vk::raii::Pipeline make_pipeline(const Gpu& gpu, const Layout& layout, const std::string& file) {
  const auto words = read_file<std::uint32_t>(file);
  const vk::raii::ShaderModule shader = gpu.device.createShaderModule({{}, words});
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *shader,
                                                "main");
  return gpu.device.createComputePipeline(nullptr, {{}, stage, *layout.of_pipeline});
}

// The host's own job, which needs nothing from the device.
void write_total(const std::vector<float>& x) {
  const float total = std::accumulate(x.begin(), x.end(), 0.0F);
  write_file("total.bin", &total, 1);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: program ROUNDS");
  const int rounds = std::stoi(argv[1]);
  const std::vector<float> x = read_file<float>("x.bin");
  const auto n = static_cast<std::uint32_t>(x.size());
  const vk::DeviceSize bytes = n * sizeof(float);

  const Gpu gpu;
  const vk::raii::Queue queue = gpu.device.getQueue(gpu.family, 0);
  const Layout layout(gpu, 2, sizeof n);
  const vk::PipelineLayout shape = *layout.of_pipeline;
  const vk::raii::Pipeline pipeline = make_pipeline(gpu, layout, "smooth.spv");
  const Buffer a(gpu, bytes);
  const Buffer b(gpu, bytes);
  std::memcpy(a.memory.mapMemory(0, bytes), x.data(), bytes);
  a.memory.unmapMemory();
  // A set must not change while commands refer to it, so there is one for each direction.
  const std::array sets{layout.set_of(gpu, {*a.buffer, *b.buffer}),
                        layout.set_of(gpu, {*b.buffer, *a.buffer})};
  const vk::raii::CommandBuffer commands = gpu.command_buffer();

  // TODO 1: Record all the rounds in one command buffer, and submit it once.
  // TODO 2: The waits are all that keeps the rounds in order now. Put barriers in their place.
  for (int round = 0; round < rounds; ++round) {
    commands.begin({});
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands.pushConstants<std::uint32_t>(shape, vk::ShaderStageFlagBits::eCompute, 0, n);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, shape, 0, *sets[round % 2], {});
    commands.dispatch((n + kGroupSize - 1) / kGroupSize, 1, 1);
    const vk::MemoryBarrier to_host(Access::eShaderWrite, Access::eHostRead);
    commands.pipelineBarrier(Stage::eComputeShader, Stage::eHost, {}, to_host, {}, {});
    commands.end();
    queue.submit(vk::SubmitInfo({}, {}, *commands));
    queue.waitIdle();
  }

  // TODO 3: Submit with a fence, write the total while the device works, and then wait for the
  // fence, for kTimeLimitNanoseconds at most.
  write_total(x);

  const Buffer& last = rounds % 2 == 0 ? a : b;
  write_file("y.bin", static_cast<const float*>(last.memory.mapMemory(0, bytes)), n);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
