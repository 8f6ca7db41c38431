#pragma once

#include "emulator/unit.hpp"

namespace llvm {
class TargetMachine;
}

namespace lockstep::emulator {

/// This processor, as LLVM describes it.
llvm::TargetMachine& host_machine();

/// A GPU, for the costs that guide LLVM's passes. No code is made for it.
llvm::TargetMachine& gpu_machine();

/// Turns a rewritten unit into machine code.
Program link(Unit unit, const CompileOptions& options);

}  // namespace lockstep::emulator
