#include "course/lesson.hpp"
#include "plan.hpp"
#include "problems.hpp"
#include "tuned_plans.hpp"

namespace lockstep::low_precision {

// The goal is counted on one row of this length.
constexpr std::size_t kGoalColumns = 1024;

/// Narrow weights gain nothing if a warp asks for them a few bytes at a time.
Goal::Outcome count_fetches(const Inspection& seen) {
  const std::uint64_t requests =
      seen.total(&SiteCost::requests, Space::global, Operation::read, "weights");
  const std::uint64_t sectors =
      seen.total(&SiteCost::cost, Space::global, Operation::read, "weights");
  return {requests <= kGoalColumns / 128 && sectors <= kGoalColumns / 32,
          fmt::format("a row of {} weights takes {} requests and {} sectors",
                      with_commas(kGoalColumns), requests, sectors)};
}

Step product_step(std::string title, std::vector<Case> cases, std::string operation,
                  std::string type) {
  return {.title = std::move(title),
          .axes = {"rows", "columns"},
          .cases = std::move(cases),
          .large = {{259, 2080}},
          .benchmark = Benchmark{.operation = std::move(operation),
                                 .type = std::move(type),
                                 .size = {4096, 4096, 1, kRandomBits},
                                 .most_elements = 1 << 26}};
}

void define(LessonBuilder& lesson) {
  const std::vector<Case> for_halves{
      {5, 160, 1, kSmallWhole}, {1, 32, 1, kSmallWhole}, {3, 416, 1, kLargeSums}, {3, 288}};
  lesson.step<HalfProblem>(product_step("half weights", for_halves, "matvec-half", "f16"),
                           with_halves);

  const std::vector<Case> for_bytes{{5, 352}, {1, 32}, {4, 256, 1, kRandomBits}};
  Step second = product_step("8-bit weights", for_bytes, "matvec-int8", "i8");
  second.goal_case = {1, kGoalColumns};
  second.goals = {
      {.description = "for a warp to fetch at least 128 neighbouring bytes of weights at a time",
       .cure = "Let neighbouring threads take neighbouring words, and load each word once.",
       .measure = count_fetches}};
  using enum Approach::Target;
  lesson.step<ByteProblem>(std::move(second), with_bytes)
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}}, for_cpu);
}

const LessonRegistration kRegistration("27-low-precision", define);

}  // namespace lockstep::low_precision
