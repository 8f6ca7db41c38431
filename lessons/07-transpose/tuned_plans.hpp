#pragma once

// The plans for the kernels in solutions/07-transpose/tuned/.

#include <numeric>

#include "plan.hpp"
#include "support/errors.hpp"

namespace lockstep::transpose {

/// Tuned: each thread moves squares of vectors through a larger tile.
inline void for_gpu(Plan& plan, const TransposeData& data) {
  const Limits& limits = plan.device().limits;
  const std::uint32_t tile = plan.knob("tile", {64, 32});
  const std::uint32_t widest = plan.knob("vector_width", {4, 2, 1});
  const std::uint32_t group_size =
      plan.knob("group_size", limits.group_threads >= 256 ? std::vector{256U, 64U, 128U, 512U}
                                                          : std::vector{64U, 128U});
  const std::uint32_t squares = (tile / widest) * (tile / widest);
  if (squares < group_size) {
    throw InputError(fmt::format("a tile of {} has only {} squares of {} x {} for {} threads.",
                                 tile, squares, widest, widest, group_size));
  }
  // Every row of both matrices must start on a vector.
  const std::size_t width = std::gcd(widest, std::gcd(data.rows, data.columns));
  const Extent tiles{u32(ceil_div(data.columns, tile)), u32(ceil_div(data.rows, tile))};
  plan.kernel("transpose_gpu", {{"TILE", std::to_string(tile)},
                                {"WIDTH", std::to_string(width)},
                                {"GROUP_SIZE", std::to_string(group_size)}})
      .launch({tiles, {group_size}}, data.source, data.target, u32(data.rows), u32(data.columns));
}

/// Tuned: groups of one thread, each for a long band of source.
inline void for_opencl_cpu(Plan& plan, const TransposeData& data) {
  const std::uint32_t height = plan.knob("tile_rows", {32, 16, 64});
  const std::uint32_t length = plan.knob("tile_columns", {2048, 256, 1024, 4096});
  plan.kernel("transpose_cpu",
              {{"TILE_ROWS", std::to_string(height)}, {"TILE_COLUMNS", std::to_string(length)}})
      .launch(cover(ceil_div(data.rows, height), ceil_div(data.columns, length), {1, 1}),
              data.source, data.target, u32(data.rows), u32(data.columns));
}

/// Tuned: one thread for each square of 8 x 8.
inline void for_vulkan_cpu(Plan& plan, const TransposeData& data) {
  constexpr std::size_t kSquare = 8;
  const Extent group{plan.knob("group_width", {8, 2, 32}), plan.knob("group_height", {8, 4, 16})};
  plan.kernel("transpose_cpu")
      .launch(cover(ceil_div(data.columns, kSquare), ceil_div(data.rows, kSquare), group),
              data.source, data.target, u32(data.rows), u32(data.columns));
}

}  // namespace lockstep::transpose
