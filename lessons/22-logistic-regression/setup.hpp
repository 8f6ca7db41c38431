#pragma once

// What training starts from, for the checks and the demo alike.

#include "plan.hpp"
#include "reference.hpp"

namespace lockstep::regression {

inline Model model_for(Problem& problem, const Samples& samples, std::size_t epochs) {
  return {.x = problem.input("x", samples.x),
          .labels = problem.input("labels", samples.labels),
          .weights = problem.output<float>("weights", samples.features()),
          .curve = problem.output<float>("curve", epochs)};
}

}  // namespace lockstep::regression
