#pragma once

// How Lockstep launches your kernels. In both launches, x runs along a row of `c`.

#include "course/lesson.hpp"

namespace lockstep::tensor_cores {

/// `a` is rows x depth, `b` is depth x columns and `c` is rows x columns, all stored row by row.
/// C++20 has no half, so the host holds each as its 16 bits.
struct HalfProduct {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t depth = 0;
  Array<std::uint16_t> a;
  Array<std::uint16_t> b;
  Array<float> c;
};

/// Launches a block of `threads` for each tile of `c` that is `height` x `width`.
inline void multiply(const Plan::Launcher& kernel, const HalfProduct& data, std::size_t height,
                     std::size_t width, Extent threads) {
  const Extent blocks{u32(ceil_div(data.columns, width)), u32(ceil_div(data.rows, height))};
  kernel.launch({blocks, threads}, data.a, data.b, data.c, u32(data.rows), u32(data.columns),
                u32(data.depth));
}

/// Step 1: four warps, whose tiles of 16 x 16 lie one below another.
inline void fragments(Plan& plan, const HalfProduct& data) {
  multiply(plan.kernel("fragments"), data, 64, 16, {32, 4});
}

/// Step 2: four warps, which share a tile of 64 x 64.
inline void staged(Plan& plan, const HalfProduct& data) {
  multiply(plan.kernel("staged"), data, 64, 64, {128});
}

}  // namespace lockstep::tensor_cores
