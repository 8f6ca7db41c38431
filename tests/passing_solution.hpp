#pragma once

#include "check/checker.hpp"
#include "helpers.hpp"

namespace lockstep::test {

/// Checks that each step of a lesson's solution, or of its tuned version, gives the right results.
inline Verdict check_solution_passes(Checker& checker, const Lesson& lesson, bool tuned) {
  const CheckRequest request{
      .folder = lesson.solutions, .seed = 1, .tuned = tuned, .inspects = false, .estimates = false};
  Verdict verdict = checker.check(lesson, request);
  for (const StepVerdict& step : verdict.steps) {
    INFO(words(verdict.backend).title << ", " << lesson.folder << ", " << step.title << ": "
                                      << step.reason);
    CHECK(step.status == Status::pass);
  }
  return verdict;
}

}  // namespace lockstep::test
