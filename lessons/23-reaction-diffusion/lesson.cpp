#include "plan.hpp"
#include "problems.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::reaction {

Case grid_of(std::size_t width, std::size_t height, int steps, const char* flavour = "") {
  return {.x = width, .y = height, .flavour = flavour, .settings = {{"steps", steps}}};
}

/// No side of the first grid is a power of two, which would hide a wrong way of wrapping round.
Step step_called(std::string title, int steps_a_launch) {
  const int one = steps_a_launch;
  return {.title = std::move(title),
          .axes = {"width", "height"},
          .cases = {grid_of(37, 21, one), grid_of(1, 1, one), grid_of(15, 17, one),
                    grid_of(17, 15, one), grid_of(16, 16, one), grid_of(2, 19, 3 * one)},
          .large = {grid_of(199, 131, 12)},
          // Too large for an RTX 3060's cache, but brief, since the CPU takes the same steps.
          .estimate_case = grid_of(768, 768, 2)};
}

// Goals are counted on whole tiles, so that the figures can be worked out by hand.
constexpr std::size_t kGoalSide = 32;

Goal::Outcome traffic(const Inspection& seen) {
  const double each =
      static_cast<double>(seen.bytes(Space::global, Operation::read)) / (2 * kGoalSide * kGoalSide);
  return {each <= 8,
          fmt::format("{:.3g} bytes of global memory read for each cell and step", each)};
}

Step reaction_step(std::string title, int steps_a_launch, Goal goal) {
  Step step = step_called(std::move(title), steps_a_launch);
  step.large.push_back(grid_of(56, 40, 200, kEveryLaunch));
  step.goal_case = grid_of(kGoalSide, kGoalSide, 2);
  step.goals = {std::move(goal)};
  return step;
}

/// The plan that calls `record` for each of a problem's runs.
auto each_run(void (*record)(Plan&, const Reaction&)) {
  return [record](Plan& plan, const ReactionProblem& p) {
    for (const Reaction& run : p.runs) record(plan, run);
  };
}

void define(LessonBuilder& lesson) {
  lesson.step<LifeProblem>(step_called("the Game of Life", 1), record_life);
  lesson.step<DiffusionProblem>(step_called("diffusion", 1), [](Plan& plan, const auto& p) {
    record_diffusion(plan, p, p.rate);
  });

  Step once = reaction_step("Gray-Scott", 1, Goal::only_showing(traffic));
  once.benchmark = Benchmark{
      .operation = "gray-scott", .size = grid_of(1024, 1024, 16), .most_elements = 1 << 24};
  once.tuned_cases = {grid_of(1, 1, 2), grid_of(17, 2, 4), grid_of(18, 3, 2), grid_of(49, 35, 2),
                      grid_of(59, 27, 6)};
  lesson.step<ReactionProblem>(once, each_run(record_once))
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu}, each_run(record_for_gpu))
      .tuned({.name = "two steps a launch"}, each_run(record_in_pairs))
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             each_run(record_for_cpu));

  const Goal load_once{
      .description = "to read at most 8 bytes of global memory for each cell and step",
      .cure = "Load the tile and its halo once, and take both steps in shared memory.",
      .measure = traffic};
  lesson.step<TwiceProblem>(reaction_step("two steps in one launch", 2, load_once),
                            each_run(record_twice));
}

const LessonRegistration kRegistration("23-reaction-diffusion", define);
const DemoRegistration kDemo("23-reaction-diffusion", demo_of<Show>);

}  // namespace lockstep::reaction
