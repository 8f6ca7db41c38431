#pragma once

// The plans for the kernels in solutions/21-genetic-algorithm/tuned/.

#include <algorithm>
#include <array>

#include "plan.hpp"

namespace lockstep::genetic {

/// `history` has a row of costs for each generation. Two launches take all their censuses.
inline void census_on_gpu(Plan& plan, const Evolution& run, Floats history) {
  constexpr std::uint32_t kThreads = 256;
  constexpr std::size_t kCostsEachGroup = 2048;
  const std::uint32_t n = u32(run.costs.size);
  const std::uint32_t rows = u32(run.best.size);
  const std::uint32_t groups = u32(ceil_div(n, kCostsEachGroup));
  const Floats lows = plan.scratch<float>(std::size_t{rows} * groups);
  const Floats sums = plan.scratch<float>(lows.size);
  const auto kernel = plan.kernel("census_gpu", {{"GROUP_SIZE", std::to_string(kThreads)}});
  kernel.launch({{groups, rows}, {kThreads}}, history, history, lows, sums, n, 1.0F);
  kernel.launch({{1, rows}, {kThreads}}, lows, sums, run.best, run.mean, groups,
                static_cast<float>(n));
}

/// One launch a generation, on genes that are stored in fours. Nothing in a generation needs the
/// census, so the costs are kept and it is left to the end.
inline void evolve_on_gpu(Plan& plan, const Evolution& run) {
  const std::size_t n = run.costs.size;
  const std::size_t gene_count = run.genes.size / n;
  const std::uint32_t group_size = plan.knob("group_size", {128, 64, 256});
  const LaunchShape shape = cover(n, group_size);
  const Defines defines{{"GROUP_SIZE", std::to_string(group_size)},
                        {"GENES", std::to_string(gene_count)}};
  const Floats history = plan.scratch<float>(n * (run.generations + 1));
  Floats adults = plan.scratch<float>(n * round_up(gene_count, 4));
  Floats children = plan.scratch<float>(adults.size);

  const Recipe& recipe = run.recipe;
  plan.kernel("pack_gpu", defines).launch(shape, run.genes, adults, history, u32(n), recipe.ripple);
  const auto kernel = plan.kernel("breed_gpu", defines);
  for (std::uint32_t generation = 0; generation < run.generations; ++generation) {
    kernel.launch(shape, adults, children, history, run.states, u32(n), generation, recipe.rivals,
                  recipe.rate, recipe.reach_in(generation), recipe.ripple);
    std::swap(adults, children);
  }
  plan.kernel("unpack_gpu", defines).launch(shape, adults, run.genes, u32(n));
  plan.copy(history.slice(run.generations * n, n), run.costs);
  census_on_gpu(plan, run, history);
}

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
