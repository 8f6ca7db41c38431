#pragma once

// How Lockstep launches your kernels for a prefix sum of any length. Lesson 11 sorts with it.

#include "course/lesson.hpp"

namespace lockstep::scan {

using Words = Array<std::uint32_t>;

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

inline constexpr Tiling kScanTiling{.group_size = 128, .items = 4};

/// Step 1. `sums` is as long as `values`, and `totals` has one element for each tile.
inline void scan_tiles(Plan& plan, Words values, Words sums, Words totals,
                       const std::string& folder = {}) {
  const auto kernel = plan.kernel(folder + "scan_tiles", kScanTiling.defines());
  // Vulkan guarantees only 65,535 groups to a launch, so a very long array goes in pieces.
  for (const auto& [first, n] : plan.pieces(values.size, kScanTiling.tile())) {
    kernel.launch(kScanTiling.shape(n), values.slice(first, n), sums.slice(first, n),
                  totals.slice(first / kScanTiling.tile(), kScanTiling.tiles(n)), u32(n));
  }
}

/// Step 2 makes sums[i] the sum of everything before values[i]. No group ever waits for another:
/// what one needs from the others comes from an earlier launch. A plan that keeps its own kernels
/// elsewhere gives the `folder` that these two are in.
inline void record_scan(Plan& plan, Words values, Words sums, const std::string& folder = {}) {
  const Words totals = plan.scratch<std::uint32_t>(kScanTiling.tiles(values.size));
  scan_tiles(plan, values, sums, totals, folder);
  if (totals.size == 1) return;

  // Each tile still lacks the total of the tiles before it, which is a scan again.
  const Words offsets = plan.scratch<std::uint32_t>(totals.size);
  record_scan(plan, totals, offsets, folder);
  const auto kernel = plan.kernel(folder + "add_offsets", kScanTiling.defines());
  for (const auto& [first, n] : plan.pieces(values.size, kScanTiling.tile())) {
    kernel.launch(kScanTiling.shape(n),
                  offsets.slice(first / kScanTiling.tile(), kScanTiling.tiles(n)),
                  sums.slice(first, n), u32(n));
  }
}

/// Step 3. The host cannot know how many values will be kept, so `kept` has room for them all.
inline void compact(Plan& plan, Words values, Words keep, Words kept, Words count) {
  const Words places = plan.scratch<std::uint32_t>(values.size);
  record_scan(plan, keep, places);
  plan.kernel("compact", kScanTiling.defines())
      .launch(kScanTiling.shape(values.size), values, keep, places, kept, count, u32(values.size));
}

}  // namespace lockstep::scan
