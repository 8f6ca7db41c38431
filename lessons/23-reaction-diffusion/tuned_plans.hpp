#pragma once

// The plans for the kernels in solutions/23-reaction-diffusion/tuned/.

#include <algorithm>

#include "plan.hpp"

namespace lockstep::reaction {

/// The tuned versions take steps in pairs, and leave an odd number to the plain solution.
inline void record_singly(Plan& plan, const Reaction& run) {
  react(plan, run, plan.kernel("../gray_scott"), run.steps);
}

/// Step 4's solution, so that the benchmark shows it beside step 3's.
inline void record_in_pairs(Plan& plan, const Reaction& run) {
  if (run.steps % 2 == 1) return record_singly(plan, run);
  react(plan, run, plan.kernel("../gray_scott_twice", {{"TILE", std::to_string(kTile)}}),
        run.steps / 2);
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
