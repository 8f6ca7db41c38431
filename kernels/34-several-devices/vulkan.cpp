// Lets heat spread through the box in field.bin for STEPS steps, and writes it to result.bin. Each
// rank takes a slab of the box, on a device of its own. Your part follows `Slab`.
//
//   glslc heat.comp -o heat.spv
//   mpicxx -std=c++20 -O2 vulkan.cpp -o program -ldl
//   mpirun -n 2 ./program WIDTH HEIGHT STEPS

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

constexpr std::uint32_t kGroupSize = 128;  // As in heat.comp.
constexpr std::uint64_t kTimeLimitNanoseconds = 60'000'000'000;

struct Constants {
  std::int32_t width;
  std::int32_t height;
  std::int32_t first;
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

// The ranks of one machine take its GPUs in turn or, if it has none, any devices.
vk::raii::PhysicalDevice choose_device(const vk::raii::Instance& instance, int local_rank) {
  vk::raii::PhysicalDevices all(instance);
  for (const auto type :
       {vk::PhysicalDeviceType::eDiscreteGpu, vk::PhysicalDeviceType::eIntegratedGpu}) {
    std::vector<vk::raii::PhysicalDevice*> found;
    for (vk::raii::PhysicalDevice& each : all) {
      if (each.getProperties().deviceType == type) found.push_back(&each);
    }
    if (!found.empty()) return std::move(*found[local_rank % found.size()]);
  }
  if (all.empty()) throw std::runtime_error("there is no Vulkan device");
  return std::move(all[local_rank % all.size()]);
}

// Objects are destroyed in the reverse of this order, as Vulkan requires.
struct Gpu {
  vk::raii::Context context;
  vk::ApplicationInfo application{"lesson", 1, nullptr, 0, VK_API_VERSION_1_1};
  vk::raii::Instance instance{context, vk::InstanceCreateInfo({}, &application)};
  vk::raii::PhysicalDevice physical;
  vk::raii::Device device = nullptr;
  vk::raii::Queue queue = nullptr;
  vk::raii::CommandPool command_pool = nullptr;

  explicit Gpu(int local_rank) : physical(choose_device(instance, local_rank)) {
    const auto families = physical.getQueueFamilyProperties();
    std::uint32_t family = 0;
    while (!(families.at(family).queueFlags & vk::QueueFlagBits::eCompute)) ++family;
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queues({}, family, 1, &priority);
    device = physical.createDevice({{}, queues});
    queue = device.getQueue(family, 0);
    command_pool = device.createCommandPool({{}, family});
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

// One rank's planes, on its device. Its own are 1 to `count`, and planes 0 and `count + 1` are the
// halos. Commands run in the order of the calls, and only `wait_for_edges` and `result` wait.
struct Slab {
  int width, height, plane, count;
  vk::DeviceSize plane_bytes = plane * sizeof(float);
  Gpu gpu;
  Layout layout{gpu, 2, sizeof(Constants)};
  vk::raii::Pipeline pipeline = make_pipeline(gpu, layout, "heat.spv");
  Buffer edges{gpu, 2 * plane_bytes};
  Buffer halos{gpu, 2 * plane_bytes};
  // On the host, each of `plane` floats. The edges go out, and the halos come in.
  float* lower_edge = mapped(edges);
  float* upper_edge = lower_edge + plane;
  float* lower_halo = mapped(halos);
  float* upper_halo = lower_halo + plane;
  // The whole slab passes through this at the start and at the end.
  Buffer staging{gpu, (count + 2) * plane_bytes};
  float* staged = mapped(staging);
  Buffer fields[2] = {{gpu, (count + 2) * plane_bytes, Memory::eDeviceLocal},
                      {gpu, (count + 2) * plane_bytes, Memory::eDeviceLocal}};
  vk::raii::DescriptorSet sets[2] = {layout.set_of(gpu, {*fields[0].buffer, *fields[1].buffer}),
                                     layout.set_of(gpu, {*fields[1].buffer, *fields[0].buffer})};
  int now = 0;
  vk::raii::Fence edges_are_here = gpu.device.createFence({});
  // A command buffer must live until it has run. The fence covers the first `fenced` of these.
  std::deque<vk::raii::CommandBuffer> sent;
  std::size_t fenced = 0;

  Slab(int local_rank, int w, int h, const std::vector<float>& values)
      : width(w),
        height(h),
        plane(w * h),
        count((static_cast<int>(values.size()) / plane) - 2),
        gpu(local_rank) {
    std::ranges::copy(values, staged);
    for (const Buffer& field : fields) copy(staging, field, {{0, 0, (count + 2) * plane_bytes}});
  }
  // The C function, since a destructor must not throw.
  ~Slab() { gpu.device.getDispatcher()->vkDeviceWaitIdle(*gpu.device); }

  // Starts copying planes 1 and `count` to `lower_edge` and `upper_edge`.
  void download_edges() {
    gpu.device.resetFences(*edges_are_here);
    copy(fields[now], edges,
         {{plane_bytes, 0, plane_bytes}, {count * plane_bytes, plane_bytes, plane_bytes}},
         *edges_are_here);
    fenced = sent.size();
  }

  // Waits for that download, and so for all that came before it.
  void wait_for_edges() {
    const auto result = gpu.device.waitForFences(*edges_are_here, VK_TRUE, kTimeLimitNanoseconds);
    if (result == vk::Result::eTimeout) throw std::runtime_error("out of time");
    for (; fenced > 0; --fenced) sent.pop_front();
  }

  // Starts copying `lower_halo` and `upper_halo` to planes 0 and `count + 1`.
  void upload_halos() {
    copy(halos, fields[now],
         {{0, 0, plane_bytes}, {plane_bytes, (count + 1) * plane_bytes, plane_bytes}});
  }

  // Starts computing the next values of planes `first` to `last`, if there are any.
  void update(int first, int last) {
    if (first > last) return;
    if (first < 1 || last > count) throw std::runtime_error("update: planes run from 1 to count");
    const vk::raii::CommandBuffer& commands = begin();
    const vk::PipelineLayout shape = *layout.of_pipeline;
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, shape, 0, *sets[now], {});
    commands.pushConstants<Constants>(shape, vk::ShaderStageFlagBits::eCompute, 0,
                                      Constants{width, height, first});
    commands.dispatch((plane + kGroupSize - 1) / kGroupSize, last - first + 1, 1);
    submit(commands);
  }

  // The next values become the present ones.
  void swap() { now = 1 - now; }

  std::vector<float> result() {
    copy(fields[now], staging, {{plane_bytes, 0, count * plane_bytes}});
    gpu.queue.waitIdle();
    return {staged, staged + (std::size_t(count) * plane)};
  }

  static float* mapped(const Buffer& buffer) {
    return static_cast<float*>(buffer.memory.mapMemory(0, VK_WHOLE_SIZE));
  }

  void copy(const Buffer& from, const Buffer& to, const std::vector<vk::BufferCopy>& parts,
            vk::Fence fence = {}) {
    const vk::raii::CommandBuffer& commands = begin();
    commands.copyBuffer(*from.buffer, *to.buffer, parts);
    submit(commands, fence);
  }

  const vk::raii::CommandBuffer& begin() {
    sent.push_back(gpu.command_buffer());
    sent.back().begin({});
    return sent.back();
  }

  // The barrier puts this work before all that follows, and shows its writes to the host too.
  void submit(const vk::raii::CommandBuffer& commands, vk::Fence fence = {}) const {
    const vk::PipelineStageFlags work = Stage::eComputeShader | Stage::eTransfer;
    const vk::AccessFlags writes = Access::eShaderWrite | Access::eTransferWrite;
    const vk::AccessFlags reads = Access::eShaderRead | Access::eTransferRead | Access::eHostRead;
    commands.pipelineBarrier(work, work | Stage::eHost, {},
                             vk::MemoryBarrier(writes, reads | writes), {}, {});
    commands.end();
    gpu.queue.submit(vk::SubmitInfo({}, {}, *commands), fence);
  }
};

// The planes of the whole box that one rank owns.
struct Share {
  int first;
  int count;
};

Share share_of(int rank, int ranks, int depth) {
  // TODO 1: this loses planes, unless `ranks` divides `depth`.
  const int count = depth / ranks;
  return {rank * count, count};
}

// Sends each edge to the rank that lies beyond it, and returns when both halos have come.
void exchange(Slab& slab, int rank, int ranks) {
  // TODO 2: two receives and two sends, each of `slab.plane` floats.
}

void take_step(Slab& slab, [[maybe_unused]] int rank, [[maybe_unused]] int ranks) {
  // TODO 2: the halos are right only in the first step. Renew them, by way of `exchange`.
  // TODO 3: keep the device busy meanwhile.
  slab.update(1, slab.count);
  slab.swap();
}

// This rank's number among those on the same machine, by which it chooses a device.
int local_rank() {
  MPI_Comm machine;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int rank = 0;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);
  return rank;
}

// A share of the box, between the planes that lie below and above it.
std::vector<float> with_halos(const std::vector<float>& box, int plane, Share share) {
  const int depth = static_cast<int>(box.size()) / plane;
  if (share.count < 1 || share.first < 0 || share.first + share.count > depth) {
    throw std::runtime_error("a share is empty, or goes past the end of the box");
  }
  std::vector<float> values(std::size_t(share.count + 2) * plane);
  float* to = values.data();
  for (int z = share.first - 1; z <= share.first + share.count; ++z) {
    const float* start = &box[std::size_t((z + depth) % depth) * plane];
    to = std::copy_n(start, plane, to);
  }
  return values;
}

void simulate(int width, int height, int steps) {
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::vector<float> box = read_file<float>("field.bin");
  const int plane = width * height;
  if (width < 1 || height < 1 || box.size() % plane != 0) {
    throw std::runtime_error("field.bin is not made of such planes");
  }
  const int depth = static_cast<int>(box.size()) / plane;

  Slab slab(local_rank(), width, height, with_halos(box, plane, share_of(rank, ranks, depth)));
  for (int step = 0; step < steps; ++step) take_step(slab, rank, ranks);
  const std::vector<float> mine = slab.result();

  // Rank 0 gathers the slabs, each to its place.
  std::vector<int> sizes(ranks), places(ranks);
  for (int other = 0; other < ranks; ++other) {
    sizes[other] = share_of(other, ranks, depth).count * plane;
    places[other] = share_of(other, ranks, depth).first * plane;
  }
  std::vector<float> result(rank == 0 ? box.size() : 0);
  MPI_Gatherv(mine.data(), static_cast<int>(mine.size()), MPI_FLOAT, result.data(), sizes.data(),
              places.data(), MPI_FLOAT, 0, MPI_COMM_WORLD);
  if (rank == 0) write_file("result.bin", result.data(), result.size());
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    if (argc != 4) throw std::runtime_error("usage: program WIDTH HEIGHT STEPS");
    simulate(std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3]));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);  // Or the other ranks would wait for this one for ever.
  }
  MPI_Finalize();
}
