#pragma once

// Lessons 27 and 29 use this too.

#include "course/lesson.hpp"

namespace lockstep::softmax {

/// In place of Problem::expect(), for a case that is built to show one numerical fault, and is
/// tried after the ordinary cases have passed. Such a fault gives NaN or noise, which no suspect
/// could match, so any miss is explained by `cause`.
inline void expect_or_blame(Problem& problem, Array<float> array, std::vector<double> reference,
                            std::vector<double> bounds, std::string cause) {
  problem.require([array, name = problem.arrays()[array.id].name, reference = std::move(reference),
                   bounds = std::move(bounds),
                   cause = std::move(cause)](const Results& results) -> std::optional<std::string> {
    const std::span<const float> got = results[array];
    for (std::size_t i = 0; i < got.size(); ++i) {
      if (std::abs(got[i] - reference[i]) <= bounds[bounds.size() == 1 ? 0 : i]) continue;
      return fmt::format("{}[{}] should be {}, but is {}. {}", name, i,
                         static_cast<float>(reference[i]), got[i], cause);
    }
    return {};
  });
}

}  // namespace lockstep::softmax
