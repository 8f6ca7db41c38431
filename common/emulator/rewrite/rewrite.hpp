#pragma once

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// Turns a front end's module into one function that the scheduler can run, with a call to the
/// analyser at each access if it is to be inspected. Throws KernelError for what it cannot follow.
void rewrite(Unit& unit, const CompileOptions& options);

}  // namespace lockstep::emulator
