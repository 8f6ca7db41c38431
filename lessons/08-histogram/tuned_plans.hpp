#pragma once

// The plans for the kernels in solutions/08-histogram/tuned/.

#include "plan.hpp"
#include "tile_knobs.hpp"

namespace lockstep::histogram {

/// Tuned for a GPU: enough groups to fill it, which stay for the whole array.
inline void tuned_for_gpu(Plan& plan, const HistogramData& data) {
  const tiles::TileKnobs knobs(plan, {256, 128, 512}, {16, 8, 32});
  const std::uint32_t width = plan.knob("width", {4, 2});
  const std::uint32_t copies = plan.knob("copies", {16, 4, 32});
  const std::size_t most_groups = plan.knob("groups", {512, 128, 2048});
  tiles::require_shared_words(plan, std::size_t{kBins} * copies);

  plan.zero(data.bins);
  plan.kernel("histogram_gpu",
              knobs.defines({{"WIDTH", std::to_string(width)}, {"COPIES", std::to_string(copies)}}))
      .launch(knobs.shape(std::min(ceil_div(data.n, knobs.tile()), most_groups)), data.values,
              data.bins, u32(data.n));
}

/// Tuned for a CPU: a long chunk for each group, counted without atomics.
inline void tuned_for_cpu(Plan& plan, const HistogramData& data) {
  const bool is_vulkan = plan.device().backend == Backend::vulkan;
  // Either way a group has several copies of the bins. In Vulkan each has an invocation.
  const std::uint32_t copies = plan.knob("copies", {8, 4, 16});
  const std::uint32_t chunk = plan.knob("chunk", {262'144, 65'536, 1'048'576});

  plan.zero(data.bins);
  plan.kernel("histogram_cpu", {{"CHUNK", std::to_string(chunk)},
                                {is_vulkan ? "GROUP_SIZE" : "COPIES", std::to_string(copies)}})
      .launch({{u32(ceil_div(data.n, chunk))}, {is_vulkan ? copies : 1}}, data.values, data.bins,
              u32(data.n));
}

}  // namespace lockstep::histogram
