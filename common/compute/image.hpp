#pragma once

#include "compute/batch.hpp"

namespace lockstep {

/// How the emulator reads a buffer as an OpenCL image, whose rows have no padding.
/// emulator/headers/opencl_images.clh has the same fields.
struct ImageFormat {
  enum class Order : std::uint8_t { rgba, bgra, intensity, luminance };
  static constexpr std::uint32_t kFields = 6;

  Extent size;
  /// 1, 2 or 4.
  std::uint32_t channels = 1;
  /// Integers of 8 and 16 bits count as normalised where they are used as floats.
  ScalarType type = ScalarType::f32;
  Order order = Order::rgba;

  [[nodiscard]] Record argument() const {
    return {{Scalar::of(size.x), Scalar::of(size.y), Scalar::of(size.z), Scalar::of(channels),
             Scalar::of(static_cast<std::uint32_t>(type)),
             Scalar::of(static_cast<std::uint32_t>(order))}};
  }
};

}  // namespace lockstep
