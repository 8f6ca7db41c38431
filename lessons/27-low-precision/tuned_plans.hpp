#pragma once

// The plans for the kernels in solutions/27-low-precision/tuned/.

#include "plan.hpp"

namespace lockstep::low_precision {

inline void several_rows_a_group(Plan& plan, const std::string& kernel, std::uint32_t rows,
                                 std::uint32_t group_size, const ByteData& data) {
  plan.kernel(kernel, {{"ROWS", std::to_string(rows)}, {"GROUP_SIZE", std::to_string(group_size)}})
      .launch({{u32(ceil_div(data.rows, rows))}, {group_size}}, data.weights, data.scales, data.x,
              data.y, u32(data.rows), u32(data.columns));
}

/// Tuned: loads of 16 weights, from several rows at once.
inline void for_gpu(Plan& plan, const ByteData& data) {
  const std::uint32_t rows = plan.knob("rows", {4, 2, 8});
  several_rows_a_group(plan, "matvec_gpu", rows, plan.knob("group_size", {128, 64, 256}), data);
}

/// Tuned: one thread for several rows, a block at a time.
inline void for_cpu(Plan& plan, const ByteData& data) {
  several_rows_a_group(plan, "matvec_cpu", plan.knob("rows", {4, 2, 8}), 1, data);
}

}  // namespace lockstep::low_precision
