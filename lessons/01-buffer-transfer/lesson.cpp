#include "course/lesson.hpp"

namespace lockstep::buffer_transfer {

constexpr std::uint32_t kGroupSize = 64;

/// The problem: `target` must end up equal to `source`.
struct CopyProblem {
  std::size_t n;
  Array<float> source;
  Array<float> target;

  explicit CopyProblem(Problem& problem) : n(problem.size.x) {
    const std::vector<float> values = problem.random.uniform<float>(n, -100, 100);
    source = problem.input("source", values);
    target = problem.output<float>("target", n);
    problem.expect(target, values);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(n);
  }
};

/// The plan: one thread for each element.
void copy(Plan& plan, const CopyProblem& p) {
  plan.kernel("copy", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(p.n, kGroupSize), p.source, p.target, u32(p.n));
}

void define(LessonBuilder& lesson) {
  const Goal once_each{.description = "to copy each element once",
                       .cure = "A kernel is the body of the loop: each thread copies one element.",
                       .forbidden = {FindingKind::same_value_write}};
  lesson.step<CopyProblem>({.title = "copy",
                            .cases = awkward_sizes(kGroupSize),
                            .large = {{1'000'003}},
                            .goal_case = {200},
                            .goals = {once_each},
                            .benchmark = Benchmark{.operation = "copy", .size = {4'000'000}},
                            .shows_costs = true},
                           copy);
}

const LessonRegistration kRegistration("01-buffer-transfer", define);

}  // namespace lockstep::buffer_transfer
