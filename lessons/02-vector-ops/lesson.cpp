#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::vector_ops {

/// The first problem: y = a * x + y.
struct SaxpyProblem : SaxpyData {
  explicit SaxpyProblem(Problem& problem) : SaxpyData{.a = problem.random.between(2.0F, 4.0F)} {
    const std::size_t n = problem.size.x;
    const std::vector<float> xs = problem.random.uniform<float>(n, -1, 1);
    const std::vector<float> ys = problem.random.uniform<float>(n, -1, 1);
    x = problem.input("x", xs);
    y = problem.accumulator("y", ys);
    problem.numbers["a"] = a;
    problem.flops = 2 * static_cast<double>(n);
    problem.bytes_moved = 3.0 * sizeof(float) * static_cast<double>(n);

    const auto mix = [&](double of_x, double of_y) {
      std::vector<double> values(n);
      for (std::size_t i = 0; i < n; ++i) values[i] = (of_x * xs[i]) + (of_y * ys[i]);
      return values;
    };
    // The product and the sum are each rounded, and neither is larger than a + 1.
    Expectation& answer = problem.expect(y, mix(a, 1), {rounding_bound<float>(2, a + 1)});
    if (!problem.is_small()) return;
    answer.suspect(mix(a, 0), "This is a * x alone. Add the value that y[i] already holds.")
        .suspect(mix(a, 2), "The old y[i] is added twice. `y[i] +=` has added it once already.")
        .suspect(mix(1, a), "This is x + a * y. It is x that `a` multiplies.")
        .suspect(mix(a, a), "This is a * (x + y). Only x is multiplied by `a`.")
        .suspect(mix(1, 1), "This is x + y. Multiply x[i] by `a` first.");
  }
};

/// Twice what Vulkan allows, since lavapipe oversteps that by a few per cent near x = -0.05.
double precise_exp_bound(double x) { return 2 * exp_bound(x); }

/// OpenCL leaves the accuracy of native_exp open, so this is what it asks of half_exp.
double fast_exp_bound(double x) { return 8192 * ulp<float>(std::exp(x)); }

std::string describe_error(std::span<const float> got, const std::vector<double>& exact) {
  double worst = 0;
  double sum = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double error = std::abs(got[i] - exact[i]) / ulp<float>(exact[i]);
    worst = std::max(worst, error);
    sum += error;
  }
  return fmt::format("the error is {:.2f} ulp at worst and {:.2f} on average", worst,
                     sum / static_cast<double>(got.size()));
}

/// The second problem: y = exp(-x), as accurately as `bound` asks.
template <double (*bound)(double)>
struct DecayProblem : DecayData {
  explicit DecayProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::vector<float> xs = problem.random.uniform<float>(n, 0, 20);
    x = problem.input("x", xs);
    y = problem.output<float>("y", n);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(n);

    const auto each = [&](auto function) {
      std::vector<double> values(n);
      for (std::size_t i = 0; i < n; ++i) values[i] = function(double{xs[i]});
      return values;
    };
    const std::vector<double> exact = each([](double v) { return std::exp(-v); });
    Expectation& answer = problem.expect(y, exact, each([](double v) { return bound(-v); }));
    problem.remark(
        [exact, output = y](const Results& got) { return describe_error(got[output], exact); });
    if (!problem.is_small()) return;
    answer
        .suspect(each([](double v) { return std::exp(v); }),
                 "This is exp(x). The minus sign is missing.")
        .suspect(each([](double v) { return -std::exp(v); }),
                 "This is -exp(x). The minus sign belongs inside the brackets.")
        .suspect(each([](double v) { return std::exp2(-v); }),
                 "This is 2 to the power -x. For exp(-x), multiply the power by log2(e) first.");
  }
};

template <double (*bound)(double)>
void add_decay(LessonBuilder& lesson, const std::string& title, const std::string& kernel) {
  const Goal once_each{.description = "to work out each element once",
                       .cure = "A kernel is the body of the loop: each thread does one element.",
                       .forbidden = {FindingKind::same_value_write}};
  lesson.step<DecayProblem<bound>>(
      {.title = title,
       .cases = awkward_sizes(kGroupSize),
       .large = {{100'003}},
       .goal_case = {100},
       .goals = {once_each},
       .benchmark = Benchmark{.operation = kernel, .size = {1 << 23}}},
      [kernel](Plan& plan, const DecayProblem<bound>& p) { decay(plan, kernel, p); });
}

void define(LessonBuilder& lesson) {
  using enum Approach::Target;
  lesson
      .step<SaxpyProblem>(
          {.title = "saxpy",
           .cases = awkward_sizes(kGroupSize),
           .large = {{300'007}},
           // Two chunks, then some whole vectors and a tail.
           .tuned_cases = {{33'023}},
           .benchmark =
               Benchmark{.operation = "saxpy", .size = {1 << 25}, .most_elements = 1 << 27}},
          saxpy)
      .tuned({.name = "for a GPU", .target = gpu}, saxpy_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}}, saxpy_cpu<1>)
      .tuned({.name = "for a CPU",
              .target = cpu,
              .backends = {Backend::vulkan},
              .needs = {.int64 = true}},
             saxpy_cpu<8>);
  add_decay<precise_exp_bound>(lesson, "exp(-x), precise", "decay");
  add_decay<fast_exp_bound>(lesson, "exp(-x), fast", "decay_fast");
}

const LessonRegistration kRegistration("02-vector-ops", define);

}  // namespace lockstep::vector_ops
