#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compute/device.hpp"

namespace lockstep {

/// An array of `T` on a device, which must outlive it.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "only plain data can travel to a device");

 public:
  /// Leaves the elements unset.
  Buffer(Device& device, std::size_t count) : memory_(device.allocate(count * sizeof(T))) {}
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) {
    write(values);
  }

  [[nodiscard]] std::size_t size() const { return memory_->bytes() / sizeof(T); }
  [[nodiscard]] Memory& memory() const { return *memory_; }

  void write(std::span<const T> values, std::size_t first = 0) {
    memory_->write(first * sizeof(T), std::as_bytes(values));
  }

  [[nodiscard]] std::vector<T> read() const { return read(0, size()); }
  [[nodiscard]] std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    memory_->read(first * sizeof(T), std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// To be a kernel's argument, a slice must start at a multiple of Limits::offset_alignment.
  [[nodiscard]] Region slice(std::size_t first, std::size_t count) const {
    return {memory_.get(), first * sizeof(T), count * sizeof(T), scalar_type_of<T>()};
  }
  operator Region() const { return slice(0, size()); }

 private:
  std::unique_ptr<Memory> memory_;
};

}  // namespace lockstep
