#include "lineup.hpp"

#include <fmt/core.h>

namespace lockstep::bench {

std::vector<Entrant> lineup(const Lesson& lesson, const Step& step, const Benchmark& benchmark,
                            const DeviceInfo& device, const std::optional<fs::path>& yours,
                            const Tunings& tunings) {
  const auto stored = [&](const Approach& approach) {
    const auto found = tunings.find(TuningKey::of(lesson, benchmark, approach, device));
    return found == tunings.end() ? Settings{} : found->second;
  };

  const Approach& exercise = step.approaches.front();
  std::vector<Entrant> entrants;
  if (yours) entrants.push_back({&exercise, *yours, {}, "yours", "yours"});
  const bool has_solutions = fs::exists(lesson.solutions);  // A handout has none.
  if (has_solutions) entrants.push_back({&exercise, lesson.solutions, {}, "solution", "solution"});
  if (entrants.empty()) return {};

  const auto add_shape = [&, own = entrants.front()](const Settings& settings,
                                                     std::string_view origin) {
    entrants.push_back({&exercise, own.folder, settings, own.role,
                        fmt::format("{}{}: {}", own.name, origin, describe(settings))});
  };
  // Shapes differ only in their times, which on the emulator would mean nothing.
  if (!device.emulated()) {
    for (const Settings& settings : benchmark.sweep) add_shape(settings, "");
  }
  if (const Settings best = stored(exercise); !best.empty()) add_shape(best, " after tune");

  for (const Approach& tuned : step.approaches) {
    if (&tuned == &exercise || !tuned.suits(device) || !has_solutions) continue;
    const Settings best = stored(tuned);
    entrants.push_back(
        {&tuned, lesson.solutions / "tuned", best, "tuned",
         fmt::format("tuned ({}){}", tuned.name, best.empty() ? "" : ": " + describe(best))});
  }
  return entrants;
}

Case case_to_inspect(const Step& step, const Entrant& entrant) {
  if (entrant.role == "tuned" && !step.tuned_cases.empty()) return step.tuned_cases.back();
  return step.goals.empty() ? step.cases.front() : step.goal_case;
}

}  // namespace lockstep::bench
