#include "versions.hpp"

#include <fmt/core.h>

namespace lockstep::bench {

std::vector<Entrant> versions_to_time(const Lesson& lesson, const Step& step,
                                      const Benchmark& benchmark, const DeviceInfo& device,
                                      const std::optional<fs::path>& yours,
                                      const std::vector<Settings>& shapes, const Tunings& tunings) {
  const auto stored = [&](const Entrant& entrant) {
    const auto found = tunings.find(TuningKey::of(lesson, benchmark, entrant, device));
    return found == tunings.end() ? Settings{} : found->second;
  };

  const Approach& exercise = step.approaches.front();
  std::vector<Entrant> entrants;
  if (yours) entrants.push_back({&exercise, *yours, {}, "yours", "yours"});
  const bool has_solutions = fs::exists(lesson.solutions);  // A handout has none.
  if (has_solutions) entrants.push_back({&exercise, lesson.solutions, {}, "solution", "solution"});
  if (entrants.empty()) return {};

  const std::vector<Entrant> plain = entrants;
  const auto add_shape = [&](const Entrant& own, const Settings& settings,
                             std::string_view origin) {
    entrants.push_back({&exercise, own.folder, settings, own.role,
                        fmt::format("{}{}: {}", own.name, origin, describe(settings))});
  };
  for (const Settings& settings : shapes) add_shape(plain.front(), settings, "");
  for (const Entrant& own : plain) {
    if (const Settings best = stored(own); !best.empty()) add_shape(own, best, " after tune");
  }

  for (const Approach& approach : step.approaches) {
    if (&approach == &exercise || !approach.suits(device) || !has_solutions) continue;
    Entrant& tuned = entrants.emplace_back(Entrant{&approach,
                                                   lesson.solutions / "tuned",
                                                   {},
                                                   "tuned",
                                                   fmt::format("tuned ({})", approach.name)});
    tuned.settings = stored(tuned);
    if (!tuned.settings.empty()) tuned.name += ": " + describe(tuned.settings);
  }
  return entrants;
}

Case case_to_inspect(const Step& step, const Entrant& entrant) {
  if (entrant.role == "tuned" && !step.tuned_cases.empty()) return step.tuned_cases.back();
  return step.goals.empty() ? step.cases.front() : step.goal_case;
}

}  // namespace lockstep::bench
