#pragma once

// How Lockstep launches your kernels. In every launch, x runs along a row of `source`.

#include "course/lesson.hpp"

namespace lockstep::transpose {

// A row of a tile is one warp's request. A group is less tall than its tile, so in the tiled
// kernels each thread moves several elements.
inline constexpr std::uint32_t kTile = 32;
inline constexpr std::uint32_t kGroupHeight = 8;
inline constexpr Extent kGroupShape{kTile, kGroupHeight};

/// `source` has `rows` rows of `columns` floats, and `target` has `columns` rows of `rows`.
struct TransposeData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array<float> source;
  Array<float> target;
};

inline Defines defines() {
  return {{"TILE", std::to_string(kTile)}, {"GROUP_HEIGHT", std::to_string(kGroupHeight)}};
}

/// Step 1: one thread for each element.
inline void naive(Plan& plan, const TransposeData& data) {
  plan.kernel("naive", defines())
      .launch(cover(data.columns, data.rows, kGroupShape), data.source, data.target, u32(data.rows),
              u32(data.columns));
}

/// Steps 2 and 3: one group for each tile, which makes about a quarter as many threads.
inline void by_tiles(Plan& plan, const std::string& name, const TransposeData& data) {
  const Extent tiles{u32(ceil_div(data.columns, kTile)), u32(ceil_div(data.rows, kTile))};
  const LaunchShape shape{.groups = tiles, .group_size = kGroupShape};
  plan.kernel(name, defines())
      .launch(shape, data.source, data.target, u32(data.rows), u32(data.columns));
}

inline void tiled(Plan& plan, const TransposeData& data) { by_tiles(plan, "tiled", data); }
inline void padded(Plan& plan, const TransposeData& data) { by_tiles(plan, "padded", data); }

}  // namespace lockstep::transpose
