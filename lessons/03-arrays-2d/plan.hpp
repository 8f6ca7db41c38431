#pragma once

// How Lockstep launches your kernels. The second launch takes its shape from your launch.toml.

#include <algorithm>

#include "course/lesson.hpp"

namespace lockstep::arrays_2d {

inline constexpr std::uint32_t kGroupSize = 64;
inline constexpr std::uint32_t kMostThreads = 1024;

struct DistanceData {
  std::size_t n = 0;
  /// `n` rows of six floats.
  Array<float> points;
  /// One float for each row.
  Array<float> squared;
};

/// Step 1: one thread for each row.
inline void squared_distance(Plan& plan, const DistanceData& data) {
  plan.kernel("squared_distance", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(data.n, kGroupSize), data.points, data.squared, u32(data.n));
}

struct ScaleData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The length of a row with its padding.
  std::size_t pitch = 0;
  /// `rows * pitch` floats, which are updated in place.
  Array<float> matrix;
  /// One for each row.
  Array<float> factors;
};

/// Step 2: one thread for each element.
inline void scale_rows(Plan& plan, const ScaleData& data) {
  const bool x_counts_columns = plan.choice("x_counts", {"columns", "rows"}) == "columns";
  // The limit is on all of a group's threads together, so a wide group cannot also be tall.
  Extent group;
  group.x = plan.setting("group_x", 1, kMostThreads);
  group.y = plan.setting("group_y", 1, kMostThreads / group.x);

  // `cover` takes the length along x first, and rounds both axes up to whole groups.
  const LaunchShape shape = x_counts_columns ? cover(data.columns, data.rows, group)
                                             : cover(data.rows, data.columns, group);
  plan.kernel("scale_rows")
      .launch(shape, data.matrix, data.factors, u32(data.rows), u32(data.columns), u32(data.pitch));
}

}  // namespace lockstep::arrays_2d
