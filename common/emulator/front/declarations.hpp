#pragma once

#include "emulator/unit.hpp"

// Names, lines and types, read from clang's debug information.

namespace lockstep::emulator {

/// Fills in the signature, and adds a variable for each parameter.
void describe_parameters(Unit& unit, llvm::Function& kernel);

/// Adds a variable for each of the user's locals and globals, and tags them.
void describe_variables(Unit& unit);

}  // namespace lockstep::emulator
