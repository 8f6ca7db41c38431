#include <numeric>

#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::reduction {

constexpr const char* kWhole = "whole numbers";

/// term(0) + term(1) + ... + term(count - 1), in double.
template <class Term>
double add_up(std::size_t count, Term term) {
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += term(i);
  return total;
}

/// Floats hold every whole number up to 2^24, so whole terms add exactly while their sums stay
/// below that. None is zero, so one lost term always shows.
std::vector<float> random_values(Problem& problem) {
  const std::size_t n = problem.size.x;
  if (problem.size.flavour != kWhole) return problem.random.uniform<float>(n, 1, 2);
  if (n <= 1'000'000) return problem.random.whole<float>(n, 1, 4);
  // That many positive terms could pass 2^24. Random signs keep their sums in the thousands.
  std::vector<float> signs(n);
  for (float& sign : signs) sign = problem.random.bits() % 2 == 0 ? 1 : -1;
  return signs;
}

/// `total` must be the sum of the terms, each of which a device may get wrong by `term_error`.
template <class Term>
Expectation& expect_total(Problem& problem, Array<float> total, Term term, double term_error = 0) {
  const std::size_t n = problem.size.x;
  const auto count = static_cast<double>(n);
  const double exact = add_up(n, term);
  // In whatever order they are added, no term is rounded more than n times.
  const double bound =
      problem.size.flavour == kWhole ? 0 : rounding_bound<float>(count, exact) + count * term_error;
  Expectation& answer = problem.expect(total, std::vector{exact}, {bound});
  if (n == 1 || n > kGroupSize) return answer;

  const auto even_term = [&](std::size_t i) { return i % 2 == 0 ? term(i) : 0; };
  answer
      .suspect({term(0)},
               "This is the first term alone. Add the others to it in shared memory, with a stride "
               "that starts at GROUP_SIZE / 2 and halves each round.")
      .suspect({add_up(n, even_term)},
               "This is the sum of every second term: the tree stops one round early. Its last "
               "round has a stride of 1.");
  if (n <= kGroupSize / 2) return answer;
  return answer.suspect({add_up(kGroupSize / 2, term)},
                        "This is the sum of the first half of the group. The first round must "
                        "reach the other half, with a stride of GROUP_SIZE / 2.");
}

/// The first problem: x[0] + x[1] + ...
struct SumProblem : SumData {
  explicit SumProblem(Problem& problem) {
    const std::vector<float> xs = random_values(problem);
    x = problem.input("x", xs);
    total = problem.output<float>("total", 1);
    problem.flops = static_cast<double>(xs.size());
    problem.bytes_moved = sizeof(float) * static_cast<double>(xs.size());
    expect_total(problem, total, [&](std::size_t i) { return double{xs[i]}; });
  }
};

/// The second: exp(-x[0]) + exp(-x[1]) + ...
struct DecayProblem : SumData {
  explicit DecayProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    // These terms are all over 1/3, so that a lost one stands out from the rounding.
    const std::vector<float> xs = problem.random.uniform<float>(n, 0, 1);
    x = problem.input("x", xs);
    total = problem.output<float>("total", 1);

    const auto term = [&](std::size_t i) { return std::exp(-double{xs[i]}); };
    // Vulkan allows exp an error of 3 + 2|x| ulp.
    Expectation& answer = expect_total(problem, total, term, 5 * ulp<float>(1));
    const double plain = add_up(n, [&](std::size_t i) { return double{xs[i]}; });
    const auto spare = static_cast<double>(round_up(n, kGroupSize) - n);
    answer
        .suspect({add_up(n, term) + spare},
                 "It is too large by one for each spare thread. They must add 0, and exp(-0) is 1: "
                 "put the exp inside the guard.")
        .suspect({plain}, "This is the sum of x. Take exp(-x[i]) as each element is loaded.")
        .suspect({std::exp(-plain)},
                 "This is exp of the sum. Take exp(-x[i]) of each element, then add those.")
        .suspect({add_up(n, [&](std::size_t i) { return 1 / term(i); })},
                 "This is the sum of exp(x). The minus sign is missing.");
  }
};

/// The third: x[0] * y[0] + x[1] * y[1] + ...
struct DotProblem : DotData {
  explicit DotProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::vector<float> xs = random_values(problem);
    const std::vector<float> ys = random_values(problem);
    x = problem.input("x", xs);
    y = problem.input("y", ys);
    total = problem.output<float>("total", 1);
    problem.flops = 2 * static_cast<double>(n);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(n);

    Expectation& answer =
        expect_total(problem, total, [&](std::size_t i) { return double{xs[i]} * ys[i]; });
    if (!problem.is_small()) return;
    const double sum_x = std::accumulate(xs.begin(), xs.end(), 0.0);
    const double sum_y = std::accumulate(ys.begin(), ys.end(), 0.0);
    answer.suspect({sum_x}, "This is the sum of x alone. Each term is x[i] * y[i].")
        .suspect({sum_x + sum_y}, "This is the sum of x + y. Each term is x[i] * y[i].")
        .suspect({sum_x * sum_y}, "This is the product of two sums. Multiply first, then add.");
  }
};

template <class Posed>
void add_tuned(StepBuilder<Posed> step) {
  using enum Approach::Target;
  using enum Backend;
  const auto add = [&](Approach approach, Tuning tuning) {
    approach.name = approach.target == gpu ? "for a GPU" : "for a CPU";
    step.tuned(std::move(approach), [tuning](Plan& plan, const Posed& p) {
      tuned_plan(plan, with_knobs(plan, tuning), p);
    });
  };
  add({.target = gpu, .backends = {opencl}}, kForGpu);
  add({.target = gpu, .backends = {cuda, vulkan}, .needs = {.subgroups = true}}, kForGpu);
  add({.target = cpu, .backends = {opencl}}, kForOpenClCpu);
  add({.target = cpu, .backends = {vulkan}, .needs = {.int64 = true}}, kForVulkanCpu);
}

/// A thread that adds up its group alone gets the right answer, but must read 256 times in a row.
/// A tree reads far less often, because a request serves up to 32 threads at once.
Goal::Outcome shares_the_work(const Inspection& counts) {
  const auto reads = [&](Space space) {
    return counts.total(&SiteCost::requests, space, Operation::read);
  };
  return {reads(Space::global) + reads(Space::shared) < kGroupSize};
}

Step step_called(const std::string& title, const std::string& flavour) {
  const Goal as_a_tree{
      .description = "for the group's threads to share the additions",
      .cure = "Here they happen one after another. Add in pairs, in eight rounds, as a tree.",
      .measure = shares_the_work,
      .forbidden = {FindingKind::atomic_contention},
      .only_as_written = true};
  // A single group comes first, so that the first mistakes are met without a second pass.
  return {.title = title,
          .cases = std::vector<Case>{{.x = 199, .flavour = flavour}} +
                   awkward_sizes(kGroupSize, flavour),
          // More than 256 x 256 elements take three passes.
          .large = {{.x = 70'001, .flavour = flavour}},
          .goal_case = {.x = kGroupSize, .flavour = flavour},
          .goals = {as_a_tree},
          .estimate_case = Case{.x = 1 << 20, .flavour = flavour}};
}

Step benchmarked_step(const std::string& title, const std::string& operation) {
  Step step = step_called(title, kWhole);
  // Fractions too, which an integer variable would lose.
  step.cases.push_back({.x = 601});
  // Two chunks, then some whole vectors and a tail.
  step.tuned_cases = {{.x = 33'023, .flavour = kWhole}};
  step.benchmark = Benchmark{
      .operation = operation, .size = {.x = 1 << 25, .flavour = kWhole}, .most_elements = 1 << 27};
  return step;
}

void define(LessonBuilder& lesson) {
  add_tuned(lesson.step<SumProblem>(benchmarked_step("sum", "sum"), sum));
  lesson.step<DecayProblem>(step_called("sum of exp(-x)", ""), sum_decay);
  add_tuned(lesson.step<DotProblem>(benchmarked_step("dot product", "dot"), dot_product));
}

const LessonRegistration kRegistration("04-reduction", define);

}  // namespace lockstep::reduction
