#pragma once

// The plans for the kernels in solutions/04-reduction/tuned/.

#include "plan.hpp"

namespace lockstep::reduction {

/// A tuned kernel and the launches that suit it.
struct Tuning {
  const char* kernel;
  std::uint32_t group_size;
  /// Elements for each group, until there are `most_groups`.
  std::size_t chunk;
  std::size_t most_groups;
};

/// 1,024 groups fill a large GPU, and leave few enough totals for one group to finish.
inline constexpr Tuning kForGpu{"reduce_gpu", kGroupSize, 4096, 1024};
inline constexpr Tuning kForOpenClCpu{"reduce_cpu", 1, 32'768, SIZE_MAX};
inline constexpr Tuning kForVulkanCpu{"reduce_cpu", 8, 32'768, SIZE_MAX};

/// Adds up x * y if `products` is set, and otherwise x.
inline void reduce_tuned(Plan& plan, const Tuning& tuning, Array<float> total, Array<float> x,
                         Array<float> y, bool products) {
  const std::size_t groups = std::min(ceil_div(x.size, tuning.chunk), tuning.most_groups);
  const Array<float> totals = groups == 1 ? total : plan.scratch<float>(groups);
  plan.kernel(tuning.kernel, {{"GROUP_SIZE", std::to_string(tuning.group_size)},
                              {"CHUNK", std::to_string(tuning.chunk)},
                              {"PRODUCTS", products ? "1" : "0"}})
      .launch({{u32(groups)}, {tuning.group_size}}, x, y, totals, u32(x.size));
  if (groups > 1) reduce_tuned(plan, tuning, total, totals, totals, false);
}

inline void tuned_plan(Plan& plan, const Tuning& tuning, const SumData& data) {
  reduce_tuned(plan, tuning, data.total, data.x, data.x, false);
}

inline void tuned_plan(Plan& plan, const Tuning& tuning, const DotData& data) {
  reduce_tuned(plan, tuning, data.total, data.x, data.y, true);
}

inline Tuning with_knobs(Plan& plan, Tuning tuning) {
  if (tuning.most_groups == SIZE_MAX) {
    tuning.chunk = plan.knob("chunk", {u32(tuning.chunk), 8192, 131'072});
  } else {
    tuning.most_groups = plan.knob("groups", {u32(tuning.most_groups), 256, 512, 2048, 4096});
  }
  return tuning;
}

}  // namespace lockstep::reduction
