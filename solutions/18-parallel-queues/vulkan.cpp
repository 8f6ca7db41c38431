// Scrambles COUNT elements of a sequence, from index FIRST, and writes each chunk's sum to
// sums.bin.
//
//   glslc scramble.comp -o scramble.spv
//   c++ -std=c++20 -O2 vulkan.cpp -o program -ldl
//   ./program FIRST COUNT CHUNK

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

constexpr std::uint32_t kGroupSize = 128;  // As in scramble.comp.
constexpr std::uint64_t kTimeLimitNanoseconds = 60'000'000'000;

struct Constants {
  std::uint32_t first_low;
  std::uint32_t first_high;
  std::uint32_t count;
};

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

// Stands in for a source too large to hold, such as a file or an instrument.
void produce(std::uint32_t* values, std::uint64_t first, std::uint32_t count, std::uint32_t key) {
  for (std::uint32_t i = 0; i < count; ++i) {
    values[i] = static_cast<std::uint32_t>(((first + i) * 0x9E3779B97F4A7C15) >> 32) ^ key;
  }
}

// The part of the sequence that the command line asks for, cut into chunks.
struct Sequence {
  std::uint64_t first;
  std::uint64_t count;
  std::uint32_t chunk;
  std::uint32_t key = read_file<std::uint32_t>("key.bin")[0];

  [[nodiscard]] std::size_t chunks() const { return (count + chunk - 1) / chunk; }
  [[nodiscard]] std::uint64_t first_of(std::size_t c) const { return first + (c * chunk); }
  [[nodiscard]] std::uint32_t count_of(std::size_t c) const {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(chunk, count - (c * chunk)));
  }
};

// All that one chunk needs on its way through the device.
struct Slot {
  const Gpu& gpu;
  vk::raii::Queue queue;
  // A card's own memory is far faster for its kernels, and the host reaches it through these two.
  Buffer staging_in;
  Buffer staging_out;
  Buffer x;
  Buffer y;
  std::uint32_t* input = static_cast<std::uint32_t*>(staging_in.memory.mapMemory(0, VK_WHOLE_SIZE));
  std::uint32_t* output =
      static_cast<std::uint32_t*>(staging_out.memory.mapMemory(0, VK_WHOLE_SIZE));
  vk::PipelineLayout shape;
  vk::raii::DescriptorSet set;
  vk::raii::CommandBuffer commands = gpu.command_buffer();
  vk::raii::Fence done = gpu.device.createFence({});
  std::uint32_t count = 0;

  Slot(const Gpu& its_gpu, const Layout& layout, std::uint32_t queue_index, std::uint32_t chunk)
      : gpu(its_gpu),
        queue(gpu.device.getQueue(gpu.family, queue_index)),
        staging_in(gpu, chunk * sizeof(std::uint32_t)),
        staging_out(gpu, chunk * sizeof(std::uint32_t)),
        x(gpu, chunk * sizeof(std::uint32_t), Memory::eDeviceLocal),
        y(gpu, chunk * sizeof(std::uint32_t), Memory::eDeviceLocal),
        shape(*layout.of_pipeline),
        set(layout.set_of(gpu, {*x.buffer, *y.buffer})) {}

  // Starts chunk `c` on its way, and returns without waiting.
  void send(vk::Pipeline pipeline, const Sequence& sequence, std::size_t c) {
    count = sequence.count_of(c);
    const std::uint64_t first = sequence.first_of(c);
    produce(input, first, count, sequence.key);

    const vk::BufferCopy whole(0, 0, count * sizeof(std::uint32_t));
    const Constants constants{static_cast<std::uint32_t>(first),
                              static_cast<std::uint32_t>(first >> 32), count};
    commands.begin({});
    commands.copyBuffer(*staging_in.buffer, *x.buffer, whole);
    barrier(Stage::eTransfer, Access::eTransferWrite, Stage::eComputeShader, Access::eShaderRead);
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, shape, 0, *set, {});
    commands.pushConstants<Constants>(shape, vk::ShaderStageFlagBits::eCompute, 0, constants);
    commands.dispatch((count + kGroupSize - 1) / kGroupSize, 1, 1);
    barrier(Stage::eComputeShader, Access::eShaderWrite, Stage::eTransfer, Access::eTransferRead);
    commands.copyBuffer(*y.buffer, *staging_out.buffer, whole);
    barrier(Stage::eTransfer, Access::eTransferWrite, Stage::eHost, Access::eHostRead);
    commands.end();
    gpu.device.resetFences(*done);
    queue.submit(vk::SubmitInfo({}, {}, *commands), *done);
  }

  // Waits for the chunk that was sent last, and returns its sum. The slot is then free.
  [[nodiscard]] std::uint32_t collect() const {
    const vk::Result result = gpu.device.waitForFences(*done, VK_TRUE, kTimeLimitNanoseconds);
    if (result == vk::Result::eTimeout) throw std::runtime_error("out of time");
    return std::accumulate(output, output + count, 0U);
  }

  void barrier(Stage writer, Access write, Stage reader, Access read) const {
    commands.pipelineBarrier(writer, reader, {}, vk::MemoryBarrier(write, read), {}, {});
  }
};

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: program FIRST COUNT CHUNK");
  const Sequence sequence{std::stoull(argv[1]), std::stoull(argv[2]),
                          static_cast<std::uint32_t>(std::stoul(argv[3]))};
  if (sequence.chunk == 0) throw std::runtime_error("a chunk cannot be empty");
  std::vector<std::uint32_t> sums(sequence.chunks());

  const Gpu gpu;
  const Layout layout(gpu, 2, sizeof(Constants));
  const vk::raii::Pipeline pipeline = make_pipeline(gpu, layout, "scramble.spv");

  // On a device with one queue, both slots get queue 0.
  std::array slots{Slot(gpu, layout, 0, sequence.chunk),
                   Slot(gpu, layout, gpu.queue_count - 1, sequence.chunk)};

  // Chunk c takes over the slot of chunk c - 2. Two more turns at the end collect the last two.
  for (std::size_t c = 0; c < sums.size() + 2; ++c) {
    Slot& slot = slots[c % 2];
    if (c >= 2) sums[c - 2] = slot.collect();
    if (c < sums.size()) slot.send(*pipeline, sequence, c);
  }

  write_file("sums.bin", sums.data(), sums.size());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
