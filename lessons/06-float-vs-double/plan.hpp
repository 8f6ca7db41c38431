#pragma once

// How Lockstep launches your kernels. There are far fewer threads than terms, so each thread adds
// many.

#include <algorithm>

#include "course/lesson.hpp"

namespace lockstep::float_vs_double {

inline constexpr std::uint32_t kGroupSize = 64;
inline constexpr std::size_t kLeastThreads = std::size_t{2} * kGroupSize;
/// Enough for errors to build up, and far below the 65,535 rounds at which lavapipe ends a loop.
inline constexpr std::size_t kMostTermsEach = 1000;

/// The size of the launch for `n` terms. It is a whole number of groups, so no thread is spare.
inline std::size_t threads_for(std::size_t n) {
  return std::max(kLeastThreads, round_up(ceil_div(n, kMostTermsEach), kGroupSize));
}

/// Every step. `name` is "sum_float", "sum_compensated" or "sum_double", and `Subtotal` is `double`
/// only for the last. `subtotals` has one element for each thread, and the host adds them up.
template <class Subtotal>
void sum(Plan& plan, const std::string& name, Array<float> x, Array<Subtotal> subtotals) {
  plan.kernel(name, {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(threads_for(x.size), kGroupSize), x, subtotals, u32(x.size));
}

}  // namespace lockstep::float_vs_double
