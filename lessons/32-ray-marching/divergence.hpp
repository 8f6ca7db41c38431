#pragma once

// What a march's counts of steps say about the warps that made them.

#include "course/field.hpp"
#include "findings/card.hpp"
#include "plan.hpp"

namespace lockstep::marching {

/// The width of a warp's pixels in a group of kPatch.
inline constexpr std::size_t kWarpWidth = kPatch.x;

struct Divergence {
  /// For each pixel, the steps for which its lane waited while others in its warp marched on.
  Field waits;
  /// The steps that rays took, as a share of those that their lanes sat through.
  double busy = 1;
};

/// For warps that each cover a rectangle of pixels which is `warp_width` wide.
inline Divergence divergence_of(std::span<const std::uint32_t> steps, const View& view,
                                std::size_t warp_width) {
  const std::size_t warp_height = kModelLanes / warp_width;
  const std::size_t across = ceil_div(view.width, warp_width);
  const auto warp_of = [&](std::size_t i) {
    return (i / view.width / warp_height * across) + (i % view.width / warp_width);
  };
  std::vector<std::uint32_t> longest(across * ceil_div(view.height, warp_height));
  for (std::size_t i = 0; i < steps.size(); ++i)
    longest[warp_of(i)] = std::max(longest[warp_of(i)], steps[i]);

  Divergence found{.waits = {.width = view.width, .height = view.height, .high = 64}};
  double taken = 0;
  double sat_through = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    taken += steps[i];
    sat_through += longest[warp_of(i)];
    found.waits.values.push_back(static_cast<float>(longest[warp_of(i)] - steps[i]));
  }
  if (sat_through > 0) found.busy = taken / sat_through;
  return found;
}

}  // namespace lockstep::marching
