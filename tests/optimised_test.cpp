// A check compiles in a hurry. Demos and whole programs get the emulator's vectorised code.

#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "course/catalogue.hpp"
#include "helpers.hpp"
#include "passing_solution.hpp"

namespace lockstep::test::optimised {

void check_every_lesson(Backend backend, bool tuned) {
  Checker checker(backend, {.selector = "emulator", .timeout_seconds = 120},
                  [](Backend asked, DeviceOptions options) {
                    options.quick_compile = options.inspects_samples = false;
                    return open_isolated(asked, options);
                  });
  const Catalogue catalogue;
  for (const Lesson& lesson : catalogue.lessons()) {
    if (lesson.steps.front().program || !lesson.speaks(backend)) continue;
    check_solution_passes(checker, lesson, tuned);
  }
}

TEST_CASE("the solutions in CUDA pass as optimised code", "[optimised]") {
  check_every_lesson(Backend::cuda, false);
}

TEST_CASE("the tuned versions in CUDA pass as optimised code", "[optimised]") {
  check_every_lesson(Backend::cuda, true);
}

}  // namespace lockstep::test::optimised
