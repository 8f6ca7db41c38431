#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

// Building blocks for error bounds that hold on every conforming driver.

namespace lockstep {

/// The most that one correctly rounded operation changes a result, relative to it.
template <class T>
inline constexpr double kRoundoff = std::numeric_limits<T>::epsilon() / 2;

/// The gap between neighbouring `T`s at `value`. Below the smallest normal number it is that
/// number, since devices may flush such values to zero.
template <class T>
double ulp(double value) {
  constexpr double kSmallest = std::numeric_limits<T>::min();
  if (std::abs(value) < kSmallest) return kSmallest;
  return std::ldexp(double{std::numeric_limits<T>::epsilon()}, std::ilogb(value));
}

/// For a result that passes through `roundings` operations in a row, whose terms' absolute values
/// add up to `magnitude`. Vulkan lets a device round towards zero, hence the factor of two.
template <class T>
double rounding_bound(double roundings, double magnitude) {
  return (2 * roundings * kRoundoff<T> * magnitude) + std::numeric_limits<T>::min();
}

/// For a float exp(x). Vulkan allows 3 + 2|x| ulp; OpenCL's 3 ulp and CUDA's 2 are within that.
inline double exp_bound(double x) { return (3 + (2 * std::abs(x))) * ulp<float>(std::exp(x)); }

}  // namespace lockstep
