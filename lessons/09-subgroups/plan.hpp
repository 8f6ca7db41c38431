#pragma once

// How Lockstep launches your kernels. The host chooses the size of a group, and the device chooses
// that of a subgroup, so no launch mentions it.

#include "course/lesson.hpp"

namespace lockstep::subgroups {

inline constexpr std::uint32_t kGroupSize = 256;

inline Defines defines() { return {{"GROUP_SIZE", std::to_string(kGroupSize)}}; }

/// `x` has `n` elements, and `total` has one.
struct IntegerData {
  std::size_t n = 0;
  Array<std::int32_t> x;
  Array<std::int32_t> total;
};

/// Step 1: one thread for each element. Every subgroup adds to the total, so it must start at zero.
inline void by_subgroups(Plan& plan, const IntegerData& data) {
  plan.zero(data.total);
  plan.kernel("subgroup_sum", defines())
      .launch(cover(data.n, kGroupSize), data.x, data.total, u32(data.n));
}

/// The same, in floats.
struct FloatData {
  std::size_t n = 0;
  Array<float> x;
  Array<float> total;
};

/// Step 2: each pass leaves one sum for each group, until one group can finish the job.
inline void by_groups(Plan& plan, const FloatData& data) {
  const Plan::Launcher group_sum = plan.kernel("group_sum", defines());
  Array<float> terms = data.x;
  while (terms.size > kGroupSize) {
    const Array<float> sums = plan.scratch<float>(ceil_div(terms.size, kGroupSize));
    group_sum.launch(cover(terms.size, kGroupSize), terms, sums, u32(terms.size));
    terms = sums;
  }
  group_sum.launch(cover(terms.size, kGroupSize), terms, data.total, u32(terms.size));
}

}  // namespace lockstep::subgroups
