#pragma once

// The plan for a prefix sum of any length. Lesson 11 sorts with it.

#include "course/lesson.hpp"

namespace lockstep::scan {

/// A launch that gives each group one tile of an array, and each thread `items` of its elements.
struct Tiling {
  std::uint32_t group_size;
  std::uint32_t items;

  [[nodiscard]] constexpr std::size_t tile() const { return std::size_t{group_size} * items; }
  [[nodiscard]] std::size_t tiles(std::size_t n) const { return ceil_div(n, tile()); }
  [[nodiscard]] LaunchShape shape(std::size_t n) const { return {{u32(tiles(n))}, {group_size}}; }
  [[nodiscard]] Defines defines() const {
    return {{"GROUP_SIZE", std::to_string(group_size)}, {"ITEMS", std::to_string(items)}};
  }
};

/// 2^24 elements make 32,768 of these tiles, within the 65,535 groups that every device allows.
inline constexpr Tiling kScanTiling{.group_size = 128, .items = 4};

/// Records the launches that make sums[i] the sum of everything before values[i]. No group ever
/// waits for another: what one needs from the others comes from an earlier launch.
inline void record_scan(Plan& plan, Array<std::uint32_t> values, Array<std::uint32_t> sums) {
  const std::size_t n = values.size;
  const auto totals = plan.scratch<std::uint32_t>(kScanTiling.tiles(n));
  plan.kernel("scan_tiles", kScanTiling.defines())
      .launch(kScanTiling.shape(n), values, sums, totals, u32(n));
  if (totals.size == 1) return;

  // Each tile still lacks the total of the tiles before it, which is a scan again.
  const auto offsets = plan.scratch<std::uint32_t>(totals.size);
  record_scan(plan, totals, offsets);
  plan.kernel("add_offsets", kScanTiling.defines())
      .launch(kScanTiling.shape(n), offsets, sums, u32(n));
}

}  // namespace lockstep::scan
