#pragma once

#include "findings/inspection.hpp"
#include "findings/language.hpp"

namespace lockstep::inspect {

/// Adds one launch's results to those of earlier launches, folding what is the same. Costs end up
/// in order of line.
void merge_into(Inspection& total, Inspection launch);

/// Adds advice on the costs that are far from ideal, worst first.
void add_advice(Inspection& inspection, Backend backend);

}  // namespace lockstep::inspect
