// Slides the filter in weights.bin along each of the signals in x.bin, into y.bin.
//
//   glslc -mfmt=num filter.comp -o filter.spv.inc
//   c++ -std=c++20 -O2 vulkan.cpp -o program -ldl
//   ./program SIGNALS TAPS OUTPUTS

#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

constexpr std::uint32_t kGroupSize = 64;  // As in filter.comp.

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

// A buffer that knows how many floats it holds.
struct DeviceArray {
  std::size_t size;
  Buffer storage;
  float* mapped = static_cast<float*>(storage.memory.mapMemory(0, VK_WHOLE_SIZE));

  DeviceArray(const Gpu& gpu, std::size_t count)
      : size(count), storage(gpu, count * sizeof(float)) {}
};

vk::raii::Pipeline make_pipeline(const Gpu& gpu, const Layout& layout, std::uint32_t taps) {
  const std::vector<std::uint32_t> words{
#include "filter.spv.inc"
  };
  const vk::raii::ShaderModule shader = gpu.device.createShaderModule({{}, words});
  // Constant 0 is the four bytes at offset 0 of the data.
  const vk::SpecializationMapEntry entry(0, 0, sizeof taps);
  const vk::SpecializationInfo constants(1, &entry, sizeof taps, &taps);
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *shader,
                                                "main", &constants);
  return gpu.device.createComputePipeline(nullptr, {{}, stage, *layout.of_pipeline});
}

// y[i] = weights[0] * x[i] + ... + weights[taps - 1] * x[i + taps - 1]
class Filter {
 public:
  Filter(const Gpu& gpu, std::size_t taps) : gpu_(gpu), taps_(taps) {
    if (taps == 0) throw std::invalid_argument("a filter needs at least one tap");
    pipeline_ = make_pipeline(gpu, layout_, static_cast<std::uint32_t>(taps));
  }

  // Returns when the host can read y.
  void operator()(const vk::raii::Queue& queue, const DeviceArray& x, const DeviceArray& weights,
                  DeviceArray& y) {
    if (weights.size != taps_) {
      throw std::invalid_argument("a filter of " + std::to_string(taps_) + " taps was given " +
                                  std::to_string(weights.size) + " weights");
    }
    if (y.size + taps_ - 1 != x.size) {
      throw std::invalid_argument(std::to_string(y.size) + " outputs need " +
                                  std::to_string(y.size + taps_ - 1) + " inputs, not " +
                                  std::to_string(x.size));
    }
    const auto outputs = static_cast<std::uint32_t>(y.size);
    const vk::PipelineLayout shape = *layout_.of_pipeline;
    const vk::raii::DescriptorSet set =
        layout_.set_of(gpu_, {*x.storage.buffer, *weights.storage.buffer, *y.storage.buffer});
    commands_.begin({});
    commands_.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_);
    commands_.bindDescriptorSets(vk::PipelineBindPoint::eCompute, shape, 0, *set, {});
    commands_.pushConstants<std::uint32_t>(shape, vk::ShaderStageFlagBits::eCompute, 0, outputs);
    commands_.dispatch((outputs + kGroupSize - 1) / kGroupSize, 1, 1);
    commands_.pipelineBarrier(Stage::eComputeShader, Stage::eHost, {},
                              vk::MemoryBarrier(Access::eShaderWrite, Access::eHostRead), {}, {});
    commands_.end();
    queue.submit(vk::SubmitInfo({}, {}, *commands_));
    queue.waitIdle();
  }

 private:
  const Gpu& gpu_;
  std::size_t taps_;
  Layout layout_{gpu_, 3, sizeof(std::uint32_t)};
  vk::raii::Pipeline pipeline_ = nullptr;
  vk::raii::CommandBuffer commands_ = gpu_.command_buffer();
};

// A caller, which passes on whatever sizes it is given. Leave it as it is.
int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: program SIGNALS TAPS OUTPUTS");
  const std::size_t signals = std::stoul(argv[1]);
  const std::size_t taps = std::stoul(argv[2]);
  const std::size_t outputs = std::stoul(argv[3]);
  if (signals == 0 || outputs == 0) throw std::runtime_error("there is nothing to do");
  const std::vector<float> all_x = read_file<float>("x.bin");
  const std::vector<float> all_weights = read_file<float>("weights.bin");
  std::vector<float> all_y(signals * outputs);

  const Gpu gpu;
  const vk::raii::Queue queue = gpu.device.getQueue(gpu.family, 0);
  const DeviceArray x(gpu, all_x.size() / signals);
  const DeviceArray weights(gpu, all_weights.size());
  DeviceArray y(gpu, outputs);
  std::copy_n(all_weights.data(), weights.size, weights.mapped);

  Filter filter(gpu, taps);
  for (std::size_t s = 0; s < signals; ++s) {
    std::copy_n(&all_x[s * x.size], x.size, x.mapped);
    filter(queue, x, weights, y);
    std::copy_n(y.mapped, y.size, &all_y[s * y.size]);
  }
  write_file("y.bin", all_y.data(), all_y.size());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
