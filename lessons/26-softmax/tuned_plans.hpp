#pragma once

// The plans for the kernels in solutions/26-softmax/tuned/.

#include "plan.hpp"

namespace lockstep::softmax {

/// Tuned: a group holds its row in registers, as float4s.
inline void for_gpu(Plan& plan, const SoftmaxData& data) {
  // More would leave room for few groups on a multiprocessor.
  constexpr std::size_t kMostVectors = 16;
  const std::uint32_t group_size = plan.knob("group_size", {256, 128, 64});
  const std::size_t vectors = ceil_div(data.columns / 4, group_size);
  if (data.columns % 4 != 0 || vectors > kMostVectors) {
    group_for_each_row(plan, "../online_softmax", data);
    return;
  }
  plan.kernel("softmax_gpu",
              {{"GROUP_SIZE", std::to_string(group_size)}, {"VECTORS", std::to_string(vectors)}})
      .launch({{u32(data.rows)}, {group_size}}, data.x, data.y, u32(data.columns / 4));
}

/// Tuned: one thread for each row.
inline void for_cpu(Plan& plan, const SoftmaxData& data) {
  plan.kernel("softmax_cpu").launch(cover(data.rows, 1), data.x, data.y, u32(data.columns));
}

}  // namespace lockstep::softmax
