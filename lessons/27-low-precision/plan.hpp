#pragma once

// How Lockstep launches your kernels. In both steps, one group makes one element of `y`.

#include "course/lesson.hpp"

namespace lockstep::low_precision {

inline constexpr std::uint32_t kGroupSize = 64;
/// The weights that share a scale. A row is always a whole number of blocks.
inline constexpr std::size_t kBlock = 32;

inline Defines defines() { return {{"GROUP_SIZE", std::to_string(kGroupSize)}}; }

/// `weights` is rows x columns, stored row by row. C++20 has no half, so the host holds its bits.
struct HalfData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array<std::uint16_t> weights;
  Array<float> x;
  Array<float> y;
};

/// Step 1.
inline void with_halves(Plan& plan, const HalfData& data) {
  plan.kernel("matvec_half", defines())
      .launch({{u32(data.rows)}, {kGroupSize}}, data.weights, data.x, data.y, u32(data.columns));
}

/// `weights` is rows x (columns / 4) words, and `scales` is rows x (columns / kBlock).
struct ByteData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array<std::uint32_t> weights;
  Array<float> scales;
  Array<float> x;
  Array<float> y;
};

/// Step 2.
inline void with_bytes(Plan& plan, const ByteData& data) {
  plan.kernel("matvec_int8", defines())
      .launch({{u32(data.rows)}, {kGroupSize}}, data.weights, data.scales, data.x, data.y,
              u32(data.columns));
}

}  // namespace lockstep::low_precision
