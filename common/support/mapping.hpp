#pragma once

#include <cstddef>
#include <span>

namespace lockstep {

/// Owns page-aligned memory. Anonymous pages read as zero and cost nothing until touched.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(std::size_t bytes);
  /// Maps an open file, shared with every other process that maps it.
  Mapping(int descriptor, std::size_t bytes);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  [[nodiscard]] std::byte* data() const { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(bytes_.data());
  }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace lockstep
