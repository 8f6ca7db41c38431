#include "contenders.hpp"

#include <fmt/core.h>

#include "baselines/baseline.hpp"
#include "course/checker.hpp"
#include "course/comparison.hpp"
#include "support/text.hpp"

namespace lockstep::bench {

Heat::Heat(const Lesson& lesson, const Step& step, const Benchmark& benchmark, const Case& size)
    : lesson_(lesson),
      step_(step),
      benchmark_(benchmark),
      problem_(size, fresh_seed()),
      posed_(step.pose(problem_)),
      blank_{.lesson = lesson.name,
             .operation = benchmark.operation,
             .type = benchmark.type,
             .size = size.x * size.y,
             .bytes_moved = problem_.bytes_moved,
             .flops = problem_.flops,
             .shape = step.describe(size)} {}

void Heat::add_baselines() {
  const auto data = std::make_shared<HostData>(problem_);
  for (const Baseline& baseline : baselines()) {
    if (baseline.operation != benchmark_.operation) continue;
    Contender& added = contenders_.emplace_back(
        Contender{.row = blank_,
                  .reset = [data] { data->reset(); },
                  .run =
                      [data, &baseline] {
                        const Stopwatch stopwatch;
                        baseline.run(*data);
                        return stopwatch.seconds();
                      },
                  .is_right = [data] { return !judge(data->problem(), data->results()); }});
    added.row.role = "cpu";
    added.row.name = baseline.name;
  }
}

void Heat::add_device(Workbench& workbench, const std::optional<fs::path>& yours) {
  const Plan first(workbench, problem_, {});
  const Approach& exercise = step_.approaches.front();
  if (yours) add_plan(first, exercise, *yours, {}, "yours", "yours");
  add_plan(first, exercise, lesson_.solutions, {}, "solution", "solution");

  for (const Settings& settings : benchmark_.sweep) {
    if (first.device().emulated()) break;  // A sweep compares times, and these would mean nothing.
    const std::string role = yours ? "yours" : "solution";
    std::vector<std::string> words{role};
    for (const auto& [key, value] : settings) words.push_back(fmt::format("{} {}", key, value));
    add_plan(first, exercise, yours.value_or(lesson_.solutions), settings, role, join(words, ", "));
  }
  for (const Approach& tuned : step_.approaches) {
    if (&tuned == &exercise || !tuned.suits(first.device())) continue;
    add_plan(first, tuned, lesson_.solutions / "tuned", {}, "tuned",
             fmt::format("tuned ({})", tuned.name));
  }
}

void Heat::add_plan(const Plan& first, const Approach& approach, const fs::path& folder,
                    const Settings& settings, const std::string& role, const std::string& name) {
  const auto plan = std::make_shared<Plan>(first.sibling(folder, settings));
  approach.record(*plan, posed_);
  Contender& added = contenders_.emplace_back(
      Contender{.row = blank_,
                .reset = [plan] { plan->reset(); },
                .run = [plan] { return plan->run().wall_seconds; },
                .is_right = [plan, this] { return !judge(problem_, plan->download()); }});
  added.row.role = role;
  added.row.name = name;
  added.row.device = plan->device();
}

}  // namespace lockstep::bench
