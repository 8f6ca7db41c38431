#include "problems.hpp"
#include "show.hpp"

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
          .large = {grid_of(199, 131, 12)}};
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
  // Each grid of the last case is a slice, so its size is a multiple of 256 bytes.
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

/// The tuned versions take steps in pairs, and leave an odd number to the plain solution.
void record_singly(Plan& plan, const Reaction& run) {
  react(plan, run, plan.kernel("../gray_scott"), run.shape(), run.steps);
}

/// Step 4's solution, so that the benchmark shows it beside step 3's.
void record_in_pairs(Plan& plan, const Reaction& run) {
  run.steps % 2 == 0 ? record_twice(plan, run, "../") : record_singly(plan, run);
}

void record_for_cpu(Plan& plan, const Reaction& run) {
  if (run.steps % 2 == 1) return record_singly(plan, run);
  // Each band repeats two rows of its neighbours' work, so there are only a few for each core.
  const std::size_t wanted =
      std::size_t{plan.knob("bands_per_core", {4, 2, 8, 16})} * plan.device().compute_units;
  const std::uint32_t bands = u32(std::clamp<std::size_t>(wanted, 1, ceil_div(run.height, 16)));
  // The spare cache line keeps the six rows from competing for the same sets of the cache.
  const std::uint32_t pitch = u32(round_up(run.width, 16) + 16);
  const auto ring = plan.scratch<float>(std::size_t{6} * pitch * bands);
  const auto kernel = plan.kernel("gray_scott_cpu");
  ping_pong(plan, run, run.steps / 2, [&](const Chemicals& old, const Chemicals& next) {
    kernel.launch({{bands}, {1}}, old.u, old.v, next.u, next.v, ring, run.width, run.height, pitch,
                  run.feed, run.kill);
  });
}

void define(LessonBuilder& lesson) {
  lesson.step<LifeProblem>(step_called("the Game of Life", 1), record_life);
  lesson.step<DiffusionProblem>(step_called("diffusion", 1), [](Plan& plan, const auto& p) {
    record_diffusion(plan, p, p.rate);
  });

  Step once = reaction_step("Gray-Scott", 1, Goal::only_showing(traffic));
  once.benchmark = Benchmark{.operation = "gray-scott", .size = grid_of(1024, 1024, 16)};
  once.tuned_cases = {grid_of(1, 1, 2), grid_of(17, 2, 4), grid_of(18, 3, 2), grid_of(49, 35, 2)};
  lesson.step<ReactionProblem>(once, each_run(record_once))
      .tuned({.name = "two steps a launch"}, each_run(record_in_pairs))
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             each_run(record_for_cpu));

  const Goal load_once{
      .description = "to read at most 8 bytes of global memory for each cell and step",
      .cure = "Load the tile and its halo once, and take both steps in shared memory.",
      .measure = traffic};
  lesson.step<TwiceProblem>(
      reaction_step("two steps in one launch", 2, load_once),
      each_run([](Plan& plan, const Reaction& run) { record_twice(plan, run); }));
}

const LessonRegistration kRegistration("23-reaction-diffusion", define);
const DemoRegistration kDemo("23-reaction-diffusion", demo_of<Show>);

}  // namespace lockstep::reaction
