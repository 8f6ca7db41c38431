#pragma once

// How Lockstep launches your kernels: one group for each tile of keys. The scan is lesson 10's.

#include "../10-scan/plan.hpp"
#include "course/lesson.hpp"

namespace lockstep::radix_sort {

using Words = Array<std::uint32_t>;

inline constexpr std::uint32_t kDigitBits = 4;
inline constexpr std::uint32_t kRadix = 1U << kDigitBits;
/// 2^24 keys make 16,384 of these tiles, whose counts take a scan of two levels.
inline constexpr scan::Tiling kTiling{.group_size = 64, .items = 16};

inline Plan::Launcher tile_kernel(Plan& plan, const std::string& name) {
  return plan.kernel(name, {{"GROUP_SIZE", std::to_string(kTiling.group_size)},
                            {"ITEMS", std::to_string(kTiling.items)},
                            {"RADIX", std::to_string(kRadix)}});
}

/// Step 1. `counts` has a row for each digit and a column for each tile.
inline void count_digits(Plan& plan, Words keys, Words counts, std::uint32_t shift) {
  tile_kernel(plan, "count_digits")
      .launch(kTiling.shape(keys.size), keys, counts, u32(keys.size), shift);
}

/// Steps 2 and 3. `starts` is the scan of the counts, and `sorted` is as long as `keys`.
inline void scatter(Plan& plan, Words keys, Words starts, Words sorted, std::uint32_t shift) {
  tile_kernel(plan, "scatter")
      .launch(kTiling.shape(keys.size), keys, starts, sorted, u32(keys.size), shift);
}

/// Step 4: count, scan and scatter for each digit, from the lowest. Every key is below 2^bits.
inline void sort_keys(Plan& plan, Words keys, Words sorted, std::uint32_t bits) {
  const std::uint32_t passes = bits / kDigitBits;
  const Words counts = plan.scratch<std::uint32_t>(kRadix * kTiling.tiles(keys.size));
  const Words starts = plan.scratch<std::uint32_t>(counts.size);
  const Words spare = plan.scratch<std::uint32_t>(keys.size);

  Words from = keys;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    // A pass cannot work in place, so two buffers take turns, with `sorted` last.
    const Words to = (passes - pass) % 2 == 1 ? sorted : spare;
    const std::uint32_t shift = pass * kDigitBits;
    count_digits(plan, from, counts, shift);
    scan::record_scan(plan, counts, starts);
    scatter(plan, from, starts, to, shift);
    from = to;
  }
}

}  // namespace lockstep::radix_sort
