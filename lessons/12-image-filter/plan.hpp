#pragma once

// How Lockstep launches your kernels: one thread for each pixel, and one group for each tile.

#include "course/lesson.hpp"

namespace lockstep::image_filter {

inline constexpr std::uint32_t kTile = 16;

/// Each buffer is a grey picture, stored row by row with no padding and no halo. A thread reads its
/// neighbours' pixels, so the result cannot go back into `source`.
struct FilterData {
  std::size_t width = 0;
  std::size_t height = 0;
  Array<float> source;
  Array<float> target;
};

/// Every step. `name` is "blur", "blur_tiled" or "edges".
inline void filter_with(Plan& plan, const std::string& name, const FilterData& data) {
  // The tiles on the right and at the bottom may hang over the picture's edge.
  const LaunchShape shape = cover(data.width, data.height, {kTile, kTile});
  // The sizes are signed, since they are compared with coordinates that may be negative.
  const auto width = narrow<std::int32_t>(data.width);
  const auto height = narrow<std::int32_t>(data.height);
  plan.kernel(name, {{"TILE", std::to_string(kTile)}})
      .launch(shape, data.source, data.target, width, height);
}

}  // namespace lockstep::image_filter
