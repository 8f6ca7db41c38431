#pragma once

#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

namespace lockstep {

/// A problem's source of inputs. One seed always gives the same values.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }

  /// Floating types: spread evenly from `low` to `high`. Integer types: `low` to `high` inclusive.
  template <class T>
  T between(T low, T high) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(low + ((high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53)));
    } else {
      using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
      return static_cast<T>(std::uniform_int_distribution<Wide>(low, high)(engine_));
    }
  }

  template <class T>
  std::vector<T> uniform(std::size_t count, T low, T high) {
    std::vector<T> values(count);
    for (T& value : values) value = between(low, high);
    return values;
  }

  /// Whole numbers stored as `T`. Small ones add up exactly in any order.
  template <class T>
  std::vector<T> whole(std::size_t count, int low, int high) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(between(low, high));
    return values;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace lockstep
