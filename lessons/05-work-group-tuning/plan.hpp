#pragma once

// How Lockstep launches your kernel: with as many groups as the chosen shape needs.

#include <algorithm>

#include "course/lesson.hpp"

namespace lockstep::work_group_tuning {

inline constexpr std::size_t kVectorWidth = 4;
inline constexpr std::uint32_t kMostThreads = 1024;
inline constexpr std::uint32_t kMostItems = 1024;

/// Both buffers have `n` floats, and `y` is updated in place.
struct SaxpyData {
  std::size_t n = 0;
  float a = 0;
  Array<float> x;
  Array<float> y;
};

/// The shape reaches the kernel as arguments, so that one compilation serves every shape.
inline void saxpy(Plan& plan, const SaxpyData& data) {
  // Each setting has a least and a greatest value. Steps 1 to 4 choose their own settings, and
  // step 5 reads them from your launch.toml.
  const std::uint32_t group_size = plan.setting("group_size", 1, kMostThreads);
  const std::uint32_t items = plan.setting("items", 1, kMostItems);
  const std::uint32_t interleaved = plan.setting("interleaved", 0, 1);
  const std::uint32_t vectors = plan.setting("vectors", 0, 1);
  const std::size_t floats_each = items * (vectors == 1 ? kVectorWidth : 1);

  // Small groups may need more groups than a launch can have. Then each launch takes a slice.
  const Plan::Launcher kernel = plan.kernel("saxpy");
  for (const auto& [first, n] : plan.pieces(data.n, group_size * floats_each)) {
    const std::size_t threads = ceil_div(n, floats_each);
    kernel.launch(cover(threads, group_size), data.x.slice(first, n), data.y.slice(first, n),
                  data.a, u32(n), items, interleaved, vectors);
  }
}

}  // namespace lockstep::work_group_tuning
