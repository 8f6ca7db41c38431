#pragma once

// How Lockstep launches your kernels. The last group of a launch may have spare threads, so each
// kernel is told how many have work.

#include "course/lesson.hpp"

namespace lockstep::random_numbers {

inline constexpr std::uint32_t kGroupSize = 64;

/// Step 1. `hits` has one count for each thread. `states` has four words for each, which the host
/// seeds and the kernel updates in place.
inline void stateful_darts(Plan& plan, Array<std::uint32_t> states, Array<std::uint32_t> hits,
                           std::size_t darts) {
  const std::size_t threads = hits.size;
  plan.kernel("stateful_darts")
      .launch(cover(threads, kGroupSize), states, hits, u32(threads), u32(darts));
}

/// Step 2: one thread for each counter. Both buffers have four words for each thread, and all the
/// threads share one key of two words.
inline void scramble(Plan& plan, Array<std::uint32_t> counters, Array<std::uint32_t> words,
                     std::uint32_t key0, std::uint32_t key1) {
  const std::size_t n = counters.size / 4;
  plan.kernel("scramble").launch(cover(n, kGroupSize), counters, words, u32(n), key0, key1);
}

/// Step 3. There is no state, so nothing is uploaded: the key travels with the launch.
inline void counter_darts(Plan& plan, Array<std::uint32_t> hits, std::size_t pairs,
                          std::uint32_t key0, std::uint32_t key1) {
  const std::size_t threads = hits.size;
  plan.kernel("counter_darts")
      .launch(cover(threads, kGroupSize), hits, u32(threads), u32(pairs), key0, key1);
}

}  // namespace lockstep::random_numbers
