#pragma once

// How the kernels are launched, for the checks and the demo alike.

#include "course/lesson.hpp"
#include "population.hpp"

namespace lockstep::genetic {

inline constexpr std::uint32_t kGroupSize = 64;

using Floats = Array<float>;
using WordArray = Array<std::uint32_t>;

inline void evaluate(Plan& plan, Floats genes, Floats costs, float ripple) {
  plan.kernel("evaluate")
      .launch(cover(costs.size, kGroupSize), genes, costs, u32(costs.size),
              u32(genes.size / costs.size), ripple);
}

inline void tournament(Plan& plan, Floats costs, WordArray states, WordArray parents,
                       std::uint32_t rivals) {
  plan.kernel("tournament")
      .launch(cover(costs.size, kGroupSize), costs, states, parents, u32(costs.size), rivals);
}

inline void crossover(Plan& plan, Floats genes, WordArray parents, WordArray states,
                      Floats children) {
  const std::size_t n = states.size / 4;
  plan.kernel("crossover")
      .launch(cover(n, kGroupSize), genes, parents, states, children, u32(n), u32(genes.size / n));
}

inline void mutate(Plan& plan, Floats genes, WordArray states, float rate, float reach) {
  const std::size_t n = states.size / 4;
  plan.kernel("mutate").launch(cover(n, kGroupSize), genes, states, u32(n), u32(genes.size / n),
                               rate, reach);
}

inline void census(Plan& plan, Floats costs, Floats best, Floats mean, std::size_t generation,
                   const std::string& kernel = "census") {
  plan.kernel(kernel, {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch({{1}, {kGroupSize}}, costs, best, mean, u32(costs.size), u32(generation));
}

/// A population on the device, and the record of its costs.
struct Evolution {
  Recipe recipe;
  std::size_t generations;
  Floats genes;
  WordArray states;
  Floats costs;
  Floats best;
  Floats mean;

  Evolution(Problem& problem, const Population& founders, const Recipe& how, std::size_t length)
      : recipe(how),
        generations(length),
        genes(problem.accumulator("genes", founders.genes)),
        states(problem.accumulator("states", founders.states)),
        costs(problem.output<float>("costs", founders.n)),
        best(problem.output<float>("best", generations + 1)),
        mean(problem.output<float>("mean", generations + 1)) {}

  void judge_founders(Plan& plan) const {
    evaluate(plan, genes, costs, recipe.ripple);
    census(plan, costs, best, mean, 0);
  }

  /// From generation `from`, whose costs are known, to generation `to`.
  void breed(Plan& plan, std::size_t from, std::size_t to) const {
    const WordArray parents = plan.scratch<std::uint32_t>(2 * costs.size);
    Floats adults = genes;
    Floats children = plan.scratch<float>(genes.size);
    for (std::size_t generation = from; generation < to; ++generation) {
      tournament(plan, costs, states, parents, recipe.rivals);
      crossover(plan, adults, parents, states, children);
      mutate(plan, children, states, recipe.rate, recipe.reach_in(generation));
      std::swap(adults, children);
      evaluate(plan, adults, costs, recipe.ripple);
      census(plan, costs, best, mean, generation + 1);
    }
    if (adults.id != genes.id) plan.copy(adults, genes);
  }
};

}  // namespace lockstep::genetic
