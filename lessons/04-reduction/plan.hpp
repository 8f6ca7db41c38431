#pragma once

// How Lockstep launches your kernels. A pass has one thread for each element, and leaves one total
// for each group. Passes of `sum` follow until one value is left.

#include "course/lesson.hpp"

namespace lockstep::reduction {

inline constexpr std::uint32_t kGroupSize = 256;

/// `total` is a buffer of one float.
struct SumData {
  Array<float> x;
  Array<float> total;
};

/// `y` is as long as `x`.
struct DotData : SumData {
  Array<float> y;
};

/// Where a pass over `n` elements writes. A pass of one group is the last, so it writes `total`.
inline Array<float> totals_for(Plan& plan, std::size_t n, Array<float> total) {
  const std::size_t groups = ceil_div(n, kGroupSize);
  return groups == 1 ? total : plan.scratch<float>(groups);
}

/// A pass of the kernel `name`, and then the passes of `sum`.
inline void add_up_with(Plan& plan, const std::string& name, Array<float> x, Array<float> total) {
  const auto kernel = plan.kernel(name, {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  const Array<float> totals = totals_for(plan, x.size, total);
  // Only an array of many millions has more than one piece.
  for (const auto& [first, n] : plan.pieces(x.size, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), x.slice(first, n),
                  totals.slice(first / kGroupSize, ceil_div(n, kGroupSize)), u32(n));
  }
  if (totals.size > 1) add_up_with(plan, "sum", totals, total);
}

inline void sum(Plan& plan, const SumData& data) { add_up_with(plan, "sum", data.x, data.total); }

inline void sum_decay(Plan& plan, const SumData& data) {
  add_up_with(plan, "sum_decay", data.x, data.total);
}

/// The same, with a second input to the first pass.
inline void dot_product(Plan& plan, const DotData& data) {
  const auto kernel = plan.kernel("dot_product", {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  const Array<float> totals = totals_for(plan, data.x.size, data.total);
  for (const auto& [first, n] : plan.pieces(data.x.size, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), data.x.slice(first, n), data.y.slice(first, n),
                  totals.slice(first / kGroupSize, ceil_div(n, kGroupSize)), u32(n));
  }
  if (totals.size > 1) add_up_with(plan, "sum", totals, data.total);
}

}  // namespace lockstep::reduction
