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

inline constexpr Tiling kScanTiling{.group_size = 128, .items = 4};

/// Records the launches that make sums[i] the sum of everything before values[i]. No group ever
/// waits for another: what one needs from the others comes from an earlier launch. A tuned
/// plan that borrows the solution's kernels passes "../" as their `folder`.
inline void record_scan(Plan& plan, Array<std::uint32_t> values, Array<std::uint32_t> sums,
                        const std::string& folder = {}) {
  const std::size_t n = values.size;
  const auto totals = plan.scratch<std::uint32_t>(kScanTiling.tiles(n));
  // Vulkan guarantees only 65,535 groups to a launch, so a very long array goes in pieces.
  const auto pieces = plan.pieces(n, kScanTiling.tile());
  const auto tiles_of = [](Array<std::uint32_t> per_tile, std::size_t first, std::size_t count) {
    return per_tile.slice(first / kScanTiling.tile(), kScanTiling.tiles(count));
  };
  for (const auto& [first, count] : pieces) {
    plan.kernel(folder + "scan_tiles", kScanTiling.defines())
        .launch(kScanTiling.shape(count), values.slice(first, count), sums.slice(first, count),
                tiles_of(totals, first, count), u32(count));
  }
  if (totals.size == 1) return;

  // Each tile still lacks the total of the tiles before it, which is a scan again.
  const auto offsets = plan.scratch<std::uint32_t>(totals.size);
  record_scan(plan, totals, offsets, folder);
  for (const auto& [first, count] : pieces) {
    plan.kernel(folder + "add_offsets", kScanTiling.defines())
        .launch(kScanTiling.shape(count), tiles_of(offsets, first, count), sums.slice(first, count),
                u32(count));
  }
}

}  // namespace lockstep::scan
