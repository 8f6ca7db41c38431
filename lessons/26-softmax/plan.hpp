#pragma once

// How Lockstep launches your kernels. In every step, one group takes one row.

#include "course/lesson.hpp"

namespace lockstep::softmax {

inline constexpr std::uint32_t kGroupSize = 128;

/// `x` and `y` are rows x columns, stored row by row.
struct SoftmaxData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array<float> x;
  Array<float> y;
};

inline void group_for_each_row(Plan& plan, const std::string& kernel, const SoftmaxData& data) {
  plan.kernel(kernel, {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch({{u32(data.rows)}, {kGroupSize}}, data.x, data.y, u32(data.columns));
}

/// Steps 1 and 2.
inline void in_three_passes(Plan& plan, const SoftmaxData& data) {
  group_for_each_row(plan, "softmax", data);
}

inline void online(Plan& plan, const SoftmaxData& data) {
  group_for_each_row(plan, "online_softmax", data);
}

/// In step 3 a thread has room for this many elements, so a row has at most 1,024.
inline constexpr std::uint32_t kItems = 8;
inline constexpr float kEpsilon = 1e-5F;

/// `x`, `update` and `y` are rows x columns. `gain` and `bias` have an element for each column.
struct LayerData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array<float> x;
  Array<float> update;
  Array<float> gain;
  Array<float> bias;
  Array<float> y;
};

/// Step 3.
inline void add_and_normalise(Plan& plan, const LayerData& data) {
  plan.kernel("layer_norm",
              {{"GROUP_SIZE", std::to_string(kGroupSize)}, {"ITEMS", std::to_string(kItems)}})
      .launch({{u32(data.rows)}, {kGroupSize}}, data.x, data.update, data.gain, data.bias, data.y,
              u32(data.columns), kEpsilon);
}

}  // namespace lockstep::softmax
