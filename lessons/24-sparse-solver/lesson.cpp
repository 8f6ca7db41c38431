#include "problems.hpp"
#include "show.hpp"

namespace lockstep::sparse {

Step product_step(std::string title) {
  // Fractions too, which an integer variable would lose.
  return {.title = std::move(title),
          .cases = awkward_sizes(kGroupSize, kWhole) + std::vector<Case>{{.x = 301}},
          .large = {{.x = 70'001, .flavour = kWhole}}};
}

Step vector_step(std::string title) {
  return {.title = std::move(title),
          .cases = awkward_sizes(kGroupSize) + std::vector<Case>{{.x = 7, .flavour = kSolved}},
          .large = {{.x = 70'001}}};
}

Case plate_of(std::size_t width, std::size_t height, int iterations, const char* flavour = "") {
  return {.x = width, .y = height, .flavour = flavour, .settings = {{"iterations", iterations}}};
}

Step solve_step() {
  return {.title = "conjugate gradients",
          .axes = {"width", "height"},
          .cases = {plate_of(21, 15, 3, kHoles), plate_of(1, 1, 1), plate_of(3, 2, 6),
                    plate_of(3, 3, 1, kSolved)},
          // The first needs three passes for a dot product, and the second runs to the end.
          .large = {plate_of(301, 223, 4), plate_of(40, 30, 130)},
          .tuned_cases = {plate_of(97, 91, 1)},
          .benchmark = Benchmark{.operation = "cg", .size = plate_of(800, 800, 10)}};
}

void solve(Plan& plan, const SolveProblem& p) {
  Solver solver(p.a, p.x, [&](std::size_t count) { return plan.scratch<float>(count); });
  solver.start(plan, p.b);
  solver.iterate(plan, p.iterations);
}

/// The same method in three launches an iteration, each with one thread for a band of rows.
void solve_on_cpu(Plan& plan, const SolveProblem& problem) {
  const std::uint32_t n = u32(problem.x.size);
  const std::uint32_t bands = u32(ceil_div(n, plan.knob("rows", {8192, 2048, 32'768})));
  const LaunchShape shape{{bands}, {1}};
  const auto r = plan.scratch<float>(n);
  const auto p = plan.scratch<float>(n);
  const auto q = plan.scratch<float>(n);
  const auto pq = plan.scratch<float>(bands);
  auto rr = plan.scratch<float>(bands);
  auto new_rr = plan.scratch<float>(bands);

  const auto multiply = plan.kernel("multiply_cpu");
  const auto advance = plan.kernel("advance_cpu");
  const auto turn = plan.kernel("turn_cpu");
  plan.kernel("start_cpu").launch(shape, problem.b, problem.x, r, p, rr, n);
  const Matrix& a = problem.a;
  for (std::size_t iteration = 0; iteration < problem.iterations; ++iteration) {
    multiply.launch(shape, a.row_offsets, a.columns, a.values, p, q, pq, n);
    advance.launch(shape, p, q, rr, pq, problem.x, r, new_rr, n);
    turn.launch(shape, r, rr, new_rr, p, n);
    std::swap(rr, new_rr);
  }
}

void define(LessonBuilder& lesson) {
  lesson.step<ProductProblem>(product_step("matrix times vector"), [](Plan& plan, const auto& p) {
    Stage(plan, "spmv")(p.x.size, p.a.row_offsets, p.a.columns, p.a.values, p.x, p.y);
  });
  lesson.step<ProductAndDotProblem>(product_step("with a dot product"), [](Plan& plan,
                                                                           const auto& p) {
    Stage(plan, "spmv_dot")(p.x.size, p.a.row_offsets, p.a.columns, p.a.values, p.x, p.y, p.totals);
  });
  lesson.step<AdvanceProblem>(vector_step("advance"), [](Plan& plan, const auto& p) {
    Stage(plan, "advance")(p.x.size, p.p, p.q, p.alpha.above, p.alpha.below, p.x, p.r, p.totals);
  });
  lesson.step<TurnProblem>(vector_step("turn"), [](Plan& plan, const auto& p) {
    Stage(plan, "turn")(p.p.size, p.r, p.beta.below, p.beta.above, p.p);
  });
  lesson.step<SolveProblem>(solve_step(), solve)
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             solve_on_cpu);
}

const LessonRegistration kRegistration("24-sparse-solver", define);
const DemoRegistration kDemo("24-sparse-solver", demo_of<Show>);

}  // namespace lockstep::sparse
