#pragma once

#include "backends/vulkan/context.hpp"
#include "compute/memory.hpp"

namespace lockstep::vulkan {

/// A buffer bound to memory of its own.
struct Allocation {
  /// Takes the first memory type that has one of `wishes`, trying them in order.
  Allocation(const Context& context, std::size_t bytes,
             std::initializer_list<vk::MemoryPropertyFlags> wishes);

  vk::raii::DeviceMemory memory{nullptr};
  vk::raii::Buffer buffer;
};

/// Host-visible memory through which transfers pass, since a card's own memory may not be mappable.
class Staging {
 public:
  explicit Staging(Context& context);

  void upload(vk::Buffer to, std::size_t offset, std::span<const std::byte> from);
  void download(vk::Buffer from, std::size_t offset, std::span<std::byte> to);

 private:
  void copy(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& range);

  Context* context_;
  Allocation allocation_;
  void* mapped_;
};

class DeviceLocalMemory : public Memory {
 public:
  DeviceLocalMemory(const Context& context, Staging& staging, std::size_t bytes);

  static vk::Buffer buffer_of(const Region& region) {
    return *static_cast<const DeviceLocalMemory&>(*region.memory).allocation_.buffer;
  }

 private:
  void upload(std::size_t offset, std::span<const std::byte> from) override;
  void download(std::size_t offset, std::span<std::byte> to) override;

  Staging* staging_;
  Allocation allocation_;
};

}  // namespace lockstep::vulkan
