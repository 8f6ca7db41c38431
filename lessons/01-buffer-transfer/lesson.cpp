#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::buffer_transfer {

/// The problem: `target` must end up equal to `source`.
struct CopyProblem : CopyData {
  explicit CopyProblem(Problem& problem) : CopyData{.n = problem.size.x} {
    const std::vector<float> values = problem.random.uniform<float>(n, -100, 100);
    source = problem.input("source", values);
    target = problem.output<float>("target", n);
    problem.expect(target, values);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(n);
  }
};

void define(LessonBuilder& lesson) {
  const Goal once_each{.description = "to copy each element once",
                       .cure = "A kernel is the body of the loop: each thread copies one element.",
                       .forbidden = {FindingKind::same_value_write}};
  lesson.step<CopyProblem>(
      {.title = "copy",
       .cases = awkward_sizes(kGroupSize),
       .large = {{1'000'003}},
       .goal_case = {200},
       .goals = {once_each},
       .benchmark = Benchmark{.operation = "copy", .size = {1 << 24}, .most_elements = 1 << 27},
       .shows_costs = true},
      copy);
}

const LessonRegistration kRegistration("01-buffer-transfer", define);

}  // namespace lockstep::buffer_transfer
