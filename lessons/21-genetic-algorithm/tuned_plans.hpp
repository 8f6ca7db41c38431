#pragma once

// The plans for the kernels in solutions/21-genetic-algorithm/tuned/.

#include <algorithm>
#include <array>

#include "plan.hpp"

namespace lockstep::genetic {

/// One launch a generation, in which each work-item breeds a long run of children.
inline void evolve_on_cpu(Plan& plan, const Evolution& run) {
  constexpr std::size_t kMostEach = 4096;
  const std::size_t n = run.costs.size;
  const std::size_t cores = std::max(1U, plan.device().compute_units);
  const std::size_t each = round_up(ceil_div(n, round_up(ceil_div(n, kMostEach), cores)), 16);
  const Plan::Launcher kernel =
      plan.kernel("breed_cpu", {{"MOST_EACH", std::to_string(kMostEach)}});

  std::array genes{run.genes, plan.scratch<float>(run.genes.size)};
  std::array costs{run.costs, plan.scratch<float>(n)};
  const LaunchShape shape = cover(ceil_div(n, each), 1);
  plan.kernel("evaluate_cpu")
      .launch(shape, genes[0], costs[0], u32(n), u32(run.genes.size / n), u32(each),
              run.recipe.ripple);
  for (std::size_t generation = 0; generation < run.generations; ++generation) {
    kernel.launch(shape, genes[0], costs[0], run.states, genes[1], costs[1], run.best, run.mean,
                  u32(n), u32(run.genes.size / n), u32(each), u32(generation), run.recipe.rivals,
                  run.recipe.rate, run.recipe.reach_in(generation), run.recipe.ripple);
    std::swap(genes[0], genes[1]);
    std::swap(costs[0], costs[1]);
  }
  census(plan, costs[0], run.best, run.mean, run.generations, "../");
  if (run.generations % 2 == 0) return;
  plan.copy(genes[0], run.genes);
  plan.copy(costs[0], run.costs);
}

}  // namespace lockstep::genetic
