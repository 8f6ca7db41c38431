#include "backends/vulkan/memory.hpp"

#include <cstring>

namespace lockstep::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;
using Usage = vk::BufferUsageFlagBits;

constexpr std::size_t kStagingBytes = std::size_t{8} << 20;

}  // namespace

Allocation::Allocation(const Context& context, std::size_t bytes,
                       std::initializer_list<vk::MemoryPropertyFlags> wishes)
    : buffer(context.device, vk::BufferCreateInfo({}, bytes,
                                                  Usage::eStorageBuffer | Usage::eUniformBuffer |
                                                      Usage::eTransferSrc | Usage::eTransferDst)) {
  const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
  const vk::PhysicalDeviceMemoryProperties offered = context.physical.getMemoryProperties();
  for (const vk::MemoryPropertyFlags wish : wishes) {
    for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
      const bool allowed = ((needs.memoryTypeBits >> type) & 1U) != 0;
      if (!allowed || (offered.memoryTypes[type].propertyFlags & wish) != wish) continue;
      memory = context.device.allocateMemory({needs.size, type});
      buffer.bindMemory(*memory, 0);
      return;
    }
  }
  throw MachineError("the Vulkan driver offers no suitable type of memory.");
}

// Reading uncached memory is very slow, so cached is the first wish.
Staging::Staging(Context& context)
    : context_(&context),
      allocation_(context, kStagingBytes,
                  {Property::eHostVisible | Property::eHostCoherent | Property::eHostCached,
                   Property::eHostVisible | Property::eHostCoherent}),
      mapped_(allocation_.memory.mapMemory(0, kStagingBytes)) {}

void Staging::upload(vk::Buffer to, std::size_t offset, std::span<const std::byte> from) {
  for (std::size_t done = 0; done < from.size(); done += kStagingBytes) {
    const std::size_t bytes = std::min(kStagingBytes, from.size() - done);
    std::memcpy(mapped_, &from[done], bytes);
    copy(*allocation_.buffer, to, {0, offset + done, bytes});
  }
}

void Staging::download(vk::Buffer from, std::size_t offset, std::span<std::byte> to) {
  for (std::size_t done = 0; done < to.size(); done += kStagingBytes) {
    const std::size_t bytes = std::min(kStagingBytes, to.size() - done);
    copy(from, *allocation_.buffer, {offset + done, 0, bytes});
    std::memcpy(&to[done], mapped_, bytes);
  }
}

void Staging::copy(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& range) {
  const vk::raii::CommandBuffer commands = context_->allocate_commands();
  begin_commands(commands);
  commands.copyBuffer(from, to, range);
  context_->wait(context_->submit(commands));
}

DeviceLocalMemory::DeviceLocalMemory(const Context& context, Staging& staging, std::size_t bytes)
    : Memory(bytes), staging_(&staging), allocation_(context, bytes, {Property::eDeviceLocal}) {}

void DeviceLocalMemory::upload(std::size_t offset, std::span<const std::byte> from) {
  guarded([&] { staging_->upload(*allocation_.buffer, offset, from); });
}

void DeviceLocalMemory::download(std::size_t offset, std::span<std::byte> to) {
  guarded([&] { staging_->download(*allocation_.buffer, offset, to); });
}

}  // namespace lockstep::vulkan
