#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace lockstep {

/// A count along each of three axes.
struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  [[nodiscard]] std::uint32_t operator[](std::size_t axis) const {
    if (axis == 0) return x;
    return axis == 1 ? y : z;
  }
  bool operator==(const Extent&) const = default;
};

/// "256" or "16 x 16".
std::string to_string(const Extent& extent);

/// How many groups a launch has, and how many threads each group has.
struct LaunchShape {
  Extent groups;
  Extent group_size;

  /// 1, 2 or 3: the last axis that is longer than one.
  [[nodiscard]] std::uint32_t dimensions() const;
};

/// `value` as a `To`. Throws if it does not fit.
template <class To, class From>
constexpr To narrow(From value) {
  if (!std::in_range<To>(value)) throw std::out_of_range("a size does not fit its type");
  return static_cast<To>(value);
}

constexpr std::size_t ceil_div(std::size_t amount, std::size_t unit) {
  return (amount + unit - 1) / unit;
}

constexpr std::size_t round_up(std::size_t amount, std::size_t unit) {
  return ceil_div(amount, unit) * unit;
}

/// Enough groups of `group_size` for one thread an item. The last group may have spare threads.
LaunchShape cover(std::size_t items, std::uint32_t group_size);

/// The same for a rectangle.
LaunchShape cover(std::size_t width, std::size_t height, Extent group_size);

}  // namespace lockstep
