#pragma once

#include "timing/trial.hpp"
#include "timing/tunings.hpp"

namespace lockstep::bench {

/// The versions of one step that are timed on one device: the learner's if `yours` is given, the
/// solution, other launch `shapes`, and the tuned versions, with what `tune` has stored.
std::vector<Entrant> versions_to_time(const Lesson& lesson, const Step& step,
                                      const Benchmark& benchmark, const DeviceInfo& device,
                                      const std::optional<fs::path>& yours,
                                      const std::vector<Settings>& shapes, const Tunings& tunings);

/// A small case that takes the entrant down the paths that it takes when it is timed.
Case case_to_inspect(const Step& step, const Entrant& entrant);

}  // namespace lockstep::bench
