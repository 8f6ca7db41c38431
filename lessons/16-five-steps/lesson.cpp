#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::five_steps {

/// The problem: y = x * x + 1.
struct SquareProblem {
  explicit SquareProblem(Problem& problem) {
    const std::vector<float> x = problem.random.uniform<float>(problem.size.x, -100, 100);
    std::vector<double> y;
    std::vector<double> bounds;
    for (const double value : x) {
      y.push_back((value * value) + 1);
      bounds.push_back(rounding_bound<float>(2, y.back()));
    }
    problem.expect(declare_files(problem, x), y, bounds)
        .suspect({x.begin(), x.end()},
                 "This is the input. Download the buffer that the kernel writes.");
  }
};

void define(LessonBuilder& lesson) {
  add_program_step<SquareProblem>(
      lesson, {.title = "the five steps", .cases = {{10'007}, {1}, {64}}, .large = {{1'000'003}}},
      {.arguments = [](const Case&) { return command_line(); }});
}

const LessonRegistration kRegistration("16-five-steps", define);

}  // namespace lockstep::five_steps
