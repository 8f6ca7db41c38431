#include "course/lesson.hpp"

namespace lockstep::differences_lesson {

constexpr std::uint32_t kGroupSize = 256;

/// The problem: its inputs, and the right answer.
struct Differences {
  std::size_t n;
  Array<float> x;
  Array<float> y;

  explicit Differences(Problem& problem) : n(problem.size.x) {
    // Whole numbers subtract exactly. For other data, give expect() a reference and a bound.
    const std::vector<float> values = problem.random.whole<float>(n, 1, 999);
    std::vector<float> answer = values;
    for (std::size_t i = 1; i < n; ++i) answer[i] -= values[i - 1];

    x = problem.input("x", values);
    y = problem.output<float>("y", n);
    problem.expect(y, answer);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(n);
  }
};

/// The plan: one thread for each element.
void one_thread_each(Plan& plan, const Differences& p) {
  plan.kernel("differences", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(p.n, kGroupSize), p.x, p.y, u32(p.n));
}

void define(LessonBuilder& lesson) {
  lesson.step<Differences>(
      {.title = "differences",
       .cases = awkward_sizes(kGroupSize),
       .large = {{100'003}},
       .benchmark = Benchmark{.operation = "differences", .size = {16'000'000}}},
      one_thread_each);
}

const LessonRegistration kRegistration("01-differences", define);

}  // namespace lockstep::differences_lesson
