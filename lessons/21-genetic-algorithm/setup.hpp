#pragma once

// What an evolution starts from, for the checks and the demo alike.

#include "plan.hpp"
#include "population.hpp"

namespace lockstep::genetic {

inline Evolution evolution_from(Problem& problem, const Population& founders, const Recipe& recipe,
                                std::size_t generations) {
  return {.recipe = recipe,
          .generations = generations,
          .genes = problem.accumulator("genes", founders.genes),
          .states = problem.accumulator("states", founders.states),
          .costs = problem.output<float>("costs", founders.n),
          .best = problem.output<float>("best", generations + 1),
          .mean = problem.output<float>("mean", generations + 1)};
}

}  // namespace lockstep::genetic
