#include "course/lesson.hpp"
#include "layer_problem.hpp"
#include "plan.hpp"
#include "softmax_problem.hpp"
#include "tuned_plans.hpp"

namespace lockstep::softmax {

// Goals are counted on one row of this length.
constexpr std::size_t kGoalColumns = 1024;

template <int kMost>
Goal::Outcome count_reads(const Inspection& inspection) {
  const double reads = static_cast<double>(inspection.bytes(Space::global, Operation::read)) /
                       (sizeof(float) * kGoalColumns);
  return {reads <= kMost,
          fmt::format("{:.3g} floats read from global memory for each element", reads)};
}

Step softmax_step(std::string title, Goal goal, std::string operation) {
  return {.title = std::move(title),
          .axes = {"rows", "columns"},
          .cases = {{3, 301},
                    {1, 1},
                    {2, kGroupSize},
                    {2, 300, 1, kHigh},
                    {2, 300, 1, kLow},
                    {2, 300, 1, kPartlyMasked},
                    {2, 300, 1, kAllMasked}},
          // The second is as long as GPT-2's vocabulary.
          .large = {{67, 1000}, {2, 50'257}},
          .goal_case = {1, kGoalColumns},
          .goals = {std::move(goal)},
          .benchmark = Benchmark{
              .operation = std::move(operation), .size = {4096, 4096}, .most_elements = 1 << 26}};
}

void define(LessonBuilder& lesson) {
  lesson.step<SoftmaxProblem>(
      softmax_step("softmax in three passes", Goal::only_showing(count_reads<3>), "softmax-passes"),
      in_three_passes);

  const Goal read_twice{
      .description = "to read each score at most twice",
      .cure =
          "Find the maximum and the sum in the same loop, from one load of each score. The second "
          "read is for the results.",
      .measure = count_reads<2>};
  Step second = softmax_step("online softmax", read_twice, "softmax");
  second.tuned_cases = {{2, 1096}};
  second.tuned_is_clean = true;
  using enum Approach::Target;
  lesson.step<SoftmaxProblem>(std::move(second), online)
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}}, for_cpu);

  const Goal read_once{
      .description = "to read each of `x`, `update`, `gain` and `bias` once for each element",
      .cure = "Keep x + update in `values`, and take the variance and the results from there.",
      .measure = count_reads<4>};
  lesson.step<LayerProblem>(
      {.title = "a residual and layer normalisation",
       .axes = {"rows", "columns"},
       .cases = {{3, 301}, {2, 300, 1, kFlat}, {1, 1}, {2, 1024}, {4, 300, 1, kFarFromZero}},
       .large = {{257, 768}},
       .goal_case = {1, kGoalColumns},
       .goals = {read_once},
       .estimate_case = Case{1024, 768}},
      add_and_normalise);
}

const LessonRegistration kRegistration("26-softmax", define);

}  // namespace lockstep::softmax
