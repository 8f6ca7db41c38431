#pragma once

// What the check and the demo share: a case's sizes, and how the program is started on it.

#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::several_devices {

inline Case box_of(std::size_t width, std::size_t height, std::size_t depth, std::int64_t ranks,
                   std::int64_t steps) {
  return {width, height, depth, "", {{"ranks", ranks}, {"steps", steps}}};
}

inline std::size_t ranks_of(const Case& box) {
  return static_cast<std::size_t>(box.settings.at("ranks"));
}

inline std::size_t steps_of(const Case& box) {
  return static_cast<std::size_t>(box.settings.at("steps"));
}

inline HostProgram under_mpirun(std::vector<ProgramGoal> goals = {}) {
  return {.arguments = [](const Case& box) { return command_line(box.x, box.y, steps_of(box)); },
          .goals = std::move(goals),
          .ranks = ranks_of};
}

}  // namespace lockstep::several_devices
