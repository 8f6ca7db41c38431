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

/// The plan: one thread for each element. Only a very long array needs more than one piece.
void copy(Plan& plan, const CopyProblem& p) {
  const auto kernel = plan.kernel("copy", {{"GROUP_SIZE", std::to_string(kGroupSize)}});
  for (const auto& [first, n] : plan.pieces(p.n, kGroupSize)) {
    kernel.launch(cover(n, kGroupSize), p.source.slice(first, n), p.target.slice(first, n), u32(n));
  }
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
                            .benchmark = Benchmark{.operation = "copy", .size = {1 << 24}},
                            .shows_costs = true},
                           copy);
}

const LessonRegistration kRegistration("01-buffer-transfer", define);

}  // namespace lockstep::buffer_transfer
