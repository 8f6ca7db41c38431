#pragma once

#include "report/style.hpp"
#include "timing/tuner.hpp"

namespace lockstep {

/// For each knob, a bar for each of its values with the others at their best; then the winner.
std::string render_tuning(const TuningRun& run, const Style& style);
std::string tunings_json(const std::vector<TuningRun>& runs);

}  // namespace lockstep
