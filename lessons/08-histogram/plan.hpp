#pragma once

// How Lockstep launches your kernels, and what it clears first.

#include "course/lesson.hpp"

namespace lockstep::histogram {

inline constexpr std::uint32_t kBins = 256;
// Fewer threads than bins, so that a kernel cannot rely on having a thread for each.
inline constexpr std::uint32_t kGroupSize = 128;
// The values that one group counts in its own bins: enough to make merging them worth while.
inline constexpr std::uint32_t kChunk = 4096;

struct HistogramData {
  std::size_t n = 0;
  /// `n` numbers, each below kBins.
  Array<std::uint32_t> values;
  /// kBins counts, which all the groups share.
  Array<std::uint32_t> bins;
};

inline Defines defines() {
  return {{"GROUP_SIZE", std::to_string(kGroupSize)},
          {"BINS", std::to_string(kBins)},
          {"CHUNK", std::to_string(kChunk)}};
}

/// Step 1: one thread for each value. Only the host can clear the bins in time, since no
/// barrier makes one group wait for another.
inline void with_global_bins(Plan& plan, const HistogramData& data) {
  plan.zero(data.bins);
  const auto kernel = plan.kernel("global_bins", defines());
  for (const auto& [first, n] : plan.pieces(data.n, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), data.values.slice(first, n), data.bins, u32(n));
  }
}

/// Step 2: one group for each chunk of values.
inline void with_group_bins(Plan& plan, const HistogramData& data) {
  const LaunchShape shape{.groups = {u32(ceil_div(data.n, kChunk))}, .group_size = {kGroupSize}};
  plan.zero(data.bins);
  plan.kernel("group_bins", defines()).launch(shape, data.values, data.bins, u32(data.n));
}

}  // namespace lockstep::histogram
