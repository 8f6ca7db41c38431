#pragma once

#include "compute/batch.hpp"

namespace lockstep {

/// How the emulator reads a buffer as an OpenCL image, whose rows have no padding.
/// emulator/headers/opencl_images.clh has the same fields.
struct ImageFormat {
  static constexpr std::uint32_t kFields = 5;

  Extent size;
  /// 1, 2 or 4.
  std::uint32_t channels = 1;
  /// Integers of 8 and 16 bits count as normalised where they are used as floats.
  ScalarType type = ScalarType::f32;

  [[nodiscard]] Record argument() const {
    return {{Scalar::of(size.x), Scalar::of(size.y), Scalar::of(size.z), Scalar::of(channels),
             Scalar::of(static_cast<std::uint32_t>(type))}};
  }
};

}  // namespace lockstep
