#pragma once

// The plans for the kernels in solutions/23-reaction-diffusion/tuned/.

#include <algorithm>

#include "plan.hpp"

namespace lockstep::reaction {

/// The versions that take steps in pairs leave an odd number to the plain solution.
inline void record_singly(Plan& plan, const Reaction& run) {
  react(plan, run, plan.kernel("../gray_scott"), run.steps);
}

/// Step 4's solution, so that the benchmark shows it beside step 3's.
inline void record_in_pairs(Plan& plan, const Reaction& run) {
  if (run.steps % 2 == 1) return record_singly(plan, run);
  react(plan, run, plan.kernel("../gray_scott_twice", {{"TILE", std::to_string(kTile)}}),
        run.steps / 2);
}

/// As many steps a launch as the halo is wide. Each thread keeps a column of cells in registers.
inline void record_for_gpu(Plan& plan, const Reaction& run) {
  // Both chemicals of a tile, with its halo, just fill the 16 KiB that every device has.
  constexpr std::uint32_t kWidth = 64;
  constexpr std::uint32_t kHeight = 32;
  const std::uint32_t halo = plan.knob("halo", {4, 1, 2, 8});
  const std::uint32_t rows = plan.knob("thread_rows", {16, 8});
  const auto kernel = plan.kernel("gray_scott_gpu", {{"TILE_WIDTH", std::to_string(kWidth)},
                                                     {"TILE_HEIGHT", std::to_string(kHeight)},
                                                     {"HALO", std::to_string(halo)},
                                                     {"ROWS", std::to_string(rows)}});
  const LaunchShape shape{.groups = {u32(ceil_div(run.width, kWidth - (2 * halo))),
                                     u32(ceil_div(run.height, kHeight - (2 * halo)))},
                          .group_size = {kWidth, kHeight / rows}};
  std::uint32_t left = u32(run.steps);
  ping_pong(plan, run, ceil_div(run.steps, halo), [&](const Chemicals& old, const Chemicals& next) {
    const std::uint32_t steps = std::min(left, halo);
    kernel.launch(shape, old.u, old.v, next.u, next.v, run.width, run.height, steps, run.feed,
                  run.kill);
    left -= steps;
  });
}

inline void record_for_cpu(Plan& plan, const Reaction& run) {
  if (run.steps % 2 == 1) return record_singly(plan, run);
  // Each band repeats two rows of its neighbours' work, so there are only a few for each core.
  const std::size_t wanted =
      std::size_t{plan.knob("bands_per_core", {4, 2, 8, 16})} * plan.device().compute_units;
  const std::uint32_t bands = u32(std::clamp<std::size_t>(wanted, 1, ceil_div(run.height, 16)));
  // The spare cache line keeps the six rows from competing for the same sets of the cache.
  const std::uint32_t pitch = u32(round_up(run.width, 16) + 16);
  const auto ring = plan.scratch<float>(std::size_t{6} * pitch * bands);
  const auto kernel = plan.kernel("gray_scott_cpu");
  ping_pong(plan, run, run.steps / 2, [&](const Chemicals& old, const Chemicals& next) {
    kernel.launch({{bands}, {1}}, old.u, old.v, next.u, next.v, ring, run.width, run.height, pitch,
                  run.feed, run.kill);
  });
}

}  // namespace lockstep::reaction
