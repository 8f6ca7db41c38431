#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike. All but `census` have one
// thread for each of the `n` individuals.

#include <utility>

#include "course/lesson.hpp"
#include "parameters.hpp"

namespace lockstep::genetic {

inline constexpr std::uint32_t kGroupSize = 64;

using Floats = Array<float>;
using WordArray = Array<std::uint32_t>;

/// Step 1. `genes` has a row of `n` floats for each gene, and `costs` has one float an individual.
inline void evaluate(Plan& plan, Floats genes, Floats costs, float ripple) {
  const std::size_t n = costs.size;
  plan.kernel("evaluate")
      .launch(cover(n, kGroupSize), genes, costs, u32(n), u32(genes.size / n), ripple);
}

/// Step 2. Each individual has four words in `states`, and two in `parents`.
inline void tournament(Plan& plan, Floats costs, WordArray states, WordArray parents,
                       std::uint32_t rivals) {
  const std::size_t n = costs.size;
  plan.kernel("tournament").launch(cover(n, kGroupSize), costs, states, parents, u32(n), rivals);
}

/// Step 3. Other threads may still be reading a parent, so the children need a buffer of their own.
inline void crossover(Plan& plan, Floats genes, WordArray parents, WordArray states,
                      Floats children) {
  const std::size_t n = states.size / 4;
  plan.kernel("crossover")
      .launch(cover(n, kGroupSize), genes, parents, states, children, u32(n), u32(genes.size / n));
}

/// Step 4. A thread touches only its own individual, so this works in place.
inline void mutate(Plan& plan, Floats genes, WordArray states, float rate, float reach) {
  const std::size_t n = states.size / 4;
  plan.kernel("mutate").launch(cover(n, kGroupSize), genes, states, u32(n), u32(genes.size / n),
                               rate, reach);
}

/// Step 5: a single group, so that no second pass is needed. A plan that keeps its own kernels
/// elsewhere gives the `folder` that this one is in.
inline void census(Plan& plan, Floats costs, Floats best, Floats mean, std::size_t generation,
                   const std::string& folder = {}) {
  const LaunchShape shape{.groups = {1}, .group_size = {kGroupSize}};
  plan.kernel(folder + "census", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(shape, costs, best, mean, u32(costs.size), u32(generation));
}

/// A population on the device, and the record of its costs.
struct Evolution {
  Recipe recipe;
  std::size_t generations = 0;
  Floats genes;
  WordArray states;
  Floats costs;
  /// These two have a float for the founders, and one for each generation after them.
  Floats best;
  Floats mean;
};

/// Step 6 starts here, since the first tournament needs costs.
inline void judge_founders(Plan& plan, const Evolution& run) {
  evaluate(plan, run.genes, run.costs, run.recipe.ripple);
  census(plan, run.costs, run.best, run.mean, 0);
}

/// It goes on from generation `from`, whose costs are known, to generation `to`. The host needs no
/// number on the way, so it never waits.
inline void breed(Plan& plan, const Evolution& run, std::size_t from, std::size_t to) {
  const WordArray parents = plan.scratch<std::uint32_t>(2 * run.costs.size);
  Floats adults = run.genes;
  Floats children = plan.scratch<float>(run.genes.size);
  for (std::size_t generation = from; generation < to; ++generation) {
    tournament(plan, run.costs, run.states, parents, run.recipe.rivals);
    crossover(plan, adults, parents, run.states, children);
    mutate(plan, children, run.states, run.recipe.rate, run.recipe.reach_in(generation));
    // The two buffers change names, and nothing is copied.
    std::swap(adults, children);
    evaluate(plan, adults, run.costs, run.recipe.ripple);
    census(plan, run.costs, run.best, run.mean, generation + 1);
  }
  // After an odd number of generations, the adults are in the spare buffer.
  if (adults.id != run.genes.id) plan.copy(adults, run.genes);
}

}  // namespace lockstep::genetic
