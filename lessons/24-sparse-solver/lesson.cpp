#include "plan.hpp"
#include "problems.hpp"
#include "setup.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::sparse {

/// Every step's speed is estimated for as many unknowns as a square plate of this side has.
constexpr std::size_t kEstimatedSide = 512;

Step product_step(std::string title) {
  // Fractions too, which an integer variable would lose.
  return {.title = std::move(title),
          .cases = awkward_sizes(kGroupSize, kWhole) + std::vector<Case>{{.x = 301}},
          .large = {{.x = 70'001, .flavour = kWhole}},
          .estimate_case = Case{.x = kEstimatedSide * kEstimatedSide}};
}

Step vector_step(std::string title) {
  return {.title = std::move(title),
          .cases = awkward_sizes(kGroupSize) + std::vector<Case>{{.x = 7, .flavour = kSolved}},
          .large = {{.x = 70'001}},
          .estimate_case = Case{.x = kEstimatedSide * kEstimatedSide}};
}

Case plate_of(std::size_t width, std::size_t height, int iterations, const char* flavour = "") {
  return {.x = width, .y = height, .flavour = flavour, .settings = {{"iterations", iterations}}};
}

Step solve_step() {
  return {
      .title = "conjugate gradients",
      .axes = {"width", "height"},
      .cases = {plate_of(21, 15, 3, kHoles), plate_of(1, 1, 1), plate_of(3, 2, 6),
                plate_of(3, 3, 1, kSolved)},
      // The first needs three passes for a dot product, and the second runs to the end.
      .large = {plate_of(301, 223, 4), plate_of(40, 30, 130)},
      .tuned_cases = {plate_of(97, 91, 1)},
      .benchmark =
          Benchmark{.operation = "cg", .size = plate_of(800, 800, 10), .most_elements = 1 << 24},
      .estimate_case = plate_of(kEstimatedSide, kEstimatedSide, 4)};
}

void solve(Plan& plan, const SolveProblem& p) {
  Solver solver =
      solver_for(p.a, p.x, [&](std::size_t count) { return plan.scratch<float>(count); });
  solver.start(plan, p.b);
  solver.iterate(plan, p.iterations);
}

void define(LessonBuilder& lesson) {
  lesson.step<ProductProblem>(product_step("matrix times vector"),
                              [](Plan& plan, const auto& p) { spmv(plan, p.a, p.x, p.y); });
  lesson.step<ProductAndDotProblem>(
      product_step("with a dot product"),
      [](Plan& plan, const auto& p) { spmv_dot(plan, p.a, p.x, p.y, p.totals); });
  lesson.step<AdvanceProblem>(vector_step("advance"), [](Plan& plan, const auto& p) {
    advance(plan, p.p, p.q, p.alpha.above, p.alpha.below, p.x, p.r, p.totals);
  });
  lesson.step<TurnProblem>(vector_step("turn"), [](Plan& plan, const auto& p) {
    turn(plan, p.r, p.beta.below, p.beta.above, p.p);
  });
  lesson.step<SolveProblem>(solve_step(), solve)
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu},
             [](Plan& plan, const SolveProblem& p) {
               solve_on_gpu(plan, p.a, p.b, p.x, p.iterations);
             })
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             [](Plan& plan, const SolveProblem& p) {
               solve_on_cpu(plan, p.a, p.b, p.x, p.iterations);
             });
}

const LessonRegistration kRegistration("24-sparse-solver", define);
const DemoRegistration kDemo("24-sparse-solver", demo_of<Show>);

}  // namespace lockstep::sparse
