#pragma once

// How Lockstep launches your kernels: one thread for each element. An array that is too long for
// one launch is cut into pieces, and the kernel takes each piece for a whole array.

#include "course/lesson.hpp"

namespace lockstep::vector_ops {

inline constexpr std::uint32_t kGroupSize = 256;

/// `x` and `y` have the same length. Both are uploaded, since the kernel updates `y` in place.
struct SaxpyData {
  float a = 0;
  Array<float> x;
  Array<float> y;
};

/// Step 1. A single number such as `a` needs no buffer: it travels with the launch.
inline void saxpy(Plan& plan, const SaxpyData& data) {
  const auto kernel = plan.kernel("saxpy", {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  for (const auto& [first, n] : plan.pieces(data.x.size, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), data.x.slice(first, n), data.y.slice(first, n), data.a,
                  u32(n));
  }
}

/// Here only `x` is uploaded, and `y` starts out holding rubbish.
struct DecayData {
  Array<float> x;
  Array<float> y;
};

/// Steps 2 and 3, in which `name` is "decay" and then "decay_fast".
inline void decay(Plan& plan, const std::string& name, const DecayData& data) {
  const auto kernel = plan.kernel(name, {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  for (const auto& [first, n] : plan.pieces(data.x.size, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), data.x.slice(first, n), data.y.slice(first, n), u32(n));
  }
}

}  // namespace lockstep::vector_ops
