#pragma once

// How Lockstep launches your kernels. Each has one thread for each cell or pixel.

#include <bit>

#include "course/lesson.hpp"

namespace lockstep::marching {

inline constexpr std::int32_t kNone = -1;
/// A warp of such a group is a patch of 8 x 4 pixels.
inline constexpr Extent kPatch{8, 8};

struct Voronoi {
  std::size_t width = 0;
  std::size_t height = 0;
  /// A seed's cell holds its own index, and every other holds kNone.
  Array<std::int32_t> seeds;
  Array<std::int32_t> nearest;
};

/// Halving from here down to 1, the jumps can add up to any distance across the grid.
inline std::size_t first_jump(std::size_t width, std::size_t height) {
  return std::bit_ceil(std::max<std::size_t>({width, height, 2})) / 2;
}

/// Step 1: a launch for each length of jump. Each reads what the one before it wrote.
inline void flood(Plan& plan, const Voronoi& data) {
  const auto kernel = plan.kernel("flood");
  Array<std::int32_t> old = data.seeds;
  Array<std::int32_t> next = plan.scratch<std::int32_t>(old.size);
  Array<std::int32_t> spare = plan.scratch<std::int32_t>(old.size);
  for (std::size_t jump = first_jump(data.width, data.height); jump > 0; jump /= 2) {
    kernel.launch(cover(data.width, data.height, {16, 8}), old, jump == 1 ? data.nearest : next,
                  narrow<std::int32_t>(data.width), narrow<std::int32_t>(data.height),
                  narrow<std::int32_t>(jump));
    old = next;
    std::swap(next, spare);
  }
}

struct View {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Four floats each.
  Array<float> balls;
  Array<float> depth;
  Array<std::uint32_t> steps;
  Array<float> light;
};

/// Step 2.
inline void look(Plan& plan, const View& view) {
  plan.kernel("look").launch(cover(view.width, view.height, kPatch), view.balls, view.depth,
                             view.steps, u32(view.balls.size / 4), u32(view.width),
                             u32(view.height));
}

/// Step 3. The check gives it a `depth` that is right.
inline void shade(Plan& plan, const View& view) {
  plan.kernel("shade").launch(cover(view.width, view.height, kPatch), view.balls, view.depth,
                              view.light, u32(view.balls.size / 4), u32(view.width),
                              u32(view.height));
}

}  // namespace lockstep::marching
