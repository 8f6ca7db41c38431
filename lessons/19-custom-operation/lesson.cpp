#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::custom_operation {

/// A bad case has a setting in place of one of the right sizes.
std::size_t size_or(const Case& size, const std::string& name, std::size_t right) {
  return size.settings.contains(name) ? static_cast<std::size_t>(size.settings.at(name)) : right;
}

std::size_t outputs_of(const Case& size) { return size_or(size, "outputs", size.x - size.y + 1); }

/// The problem: a filter of `taps` weights slides along each of a few signals.
struct FilterProblem {
  explicit FilterProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::size_t taps = problem.size.y;
    const std::vector<float> x = problem.random.whole<float>(kSignals * n, -99, 99);
    const std::vector<float> weights =
        problem.random.whole<float>(size_or(problem.size, "weights", taps), 1, 9);
    declare_inputs(problem, x, weights);
    if (!problem.size.flavour.empty()) return;  // There is no answer to bad arguments.

    std::vector<float> y;
    for (std::size_t signal = 0; signal < kSignals; ++signal) {
      for (std::size_t i = 0; i + taps <= n; ++i) {
        float& sum = y.emplace_back();
        for (std::size_t k = 0; k < taps; ++k) sum += weights[k] * x[(signal * n) + i + k];
      }
    }
    problem.expect(declare_output(problem, outputs_of(problem.size)), y);
  }
};

std::vector<std::string> arguments_for(const Case& size) {
  return command_line(size.y, outputs_of(size));
}

void define(LessonBuilder& lesson) {
  const ProgramGoal specialised{
      "a kernel that is specialised for its number of taps",
      "Fix the number when the kernel is compiled: by a -D option, a template argument or a "
      "specialisation constant.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.builds > 0 && did.specialised_builds == did.builds};
      }};
  const ProgramGoal built_once{
      "to build the kernel once for all the signals",
      "Build it in the constructor, and keep it in a member.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.builds == 1, fmt::format("{} for {}", counted(did.builds, "build"),
                                                          counted(did.kernels, "kernel"))};
      }};

  const std::vector<std::string> axes{"n", "taps"};
  add_program_step<FilterProblem>(
      lesson, {.title = "checked arguments", .axes = axes, .cases = {{1'031, 5}, {5, 5}}},
      {.arguments = arguments_for,
       .refused = {{100, 5, 1, "fewer weights than taps", {{"weights", 4}}},
                   {100, 5, 1, "more weights than taps", {{"weights", 6}}},
                   {100, 5, 1, "an output that is too long", {{"outputs", 97}}},
                   {100, 5, 1, "an output that is too short", {{"outputs", 95}}}}});
  add_program_step<FilterProblem>(lesson,
                                  {.title = "specialised, and built once",
                                   .axes = axes,
                                   .cases = {{1'031, 3}},
                                   .large = {{100'003, 7}}},
                                  {.arguments = arguments_for, .goals = {specialised, built_once}});
  // nvcc embeds kernels without being asked.
  add_program_step<FilterProblem>(
      lesson, {.title = "one file to ship", .axes = axes, .cases = {{1'031, 5}}},
      {.backends = {Backend::opencl, Backend::vulkan},
       .arguments = arguments_for,
       .runs_alone = true});
}

const LessonRegistration kRegistration("19-custom-operation", define);

}  // namespace lockstep::custom_operation
