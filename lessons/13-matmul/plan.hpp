#pragma once

// How Lockstep launches your kernels. In every launch, x runs along a row of `c`.

#include "course/lesson.hpp"

namespace lockstep::matmul {

// Many devices allow a group no more than 16 x 16 threads, and none more than 32 x 32. With 8 tiles
// of 16 each of a and b, a group needs 16 KiB of shared memory, which is as much as Vulkan
// guarantees.
inline constexpr std::uint32_t kUsualTile = 16;
inline constexpr std::uint32_t kMaxTile = 32;
inline constexpr std::uint32_t kMaxTiles = 8;

/// `a` is rows x depth, `b` is depth x columns and `c` is rows x columns, all stored row by row.
struct ProductData {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t depth = 0;
  Array<float> a;
  Array<float> b;
  Array<float> c;
};

/// All three kernels take the same arguments.
inline void multiply(const Plan::Launcher& kernel, LaunchShape shape, const ProductData& data) {
  kernel.launch(shape, data.a, data.b, data.c, u32(data.rows), u32(data.columns), u32(data.depth));
}

/// Step 1: one thread for each element of `c`.
inline void naive(Plan& plan, const ProductData& data) {
  multiply(plan.kernel("naive"), cover(data.columns, data.rows, {kUsualTile, kUsualTile}), data);
}

/// Step 2: the same, in groups whose side is the `tile` of your launch.toml.
inline void tiled(Plan& plan, const ProductData& data) {
  const std::uint32_t tile = plan.setting("tile", 2, kMaxTile);
  const auto kernel = plan.kernel("tiled", {{"TILE", std::to_string(tile)}});
  multiply(kernel, cover(data.columns, data.rows, {tile, tile}), data);
}

/// Step 3: a group is no larger, but takes several tiles of `c`, so there are fewer groups.
inline void blocked(Plan& plan, const ProductData& data) {
  const std::uint32_t tile = plan.setting("tile", 2, kMaxTile);
  const std::uint32_t down = plan.setting("tiles_down", 1, kMaxTiles);
  const std::uint32_t across = plan.setting("tiles_across", 1, kMaxTiles);
  const auto kernel = plan.kernel("blocked", {{"TILE", std::to_string(tile)},
                                              {"TILES_DOWN", std::to_string(down)},
                                              {"TILES_ACROSS", std::to_string(across)}});
  const LaunchShape shape =
      cover(ceil_div(data.columns, across), ceil_div(data.rows, down), {tile, tile});
  multiply(kernel, shape, data);
}

}  // namespace lockstep::matmul
