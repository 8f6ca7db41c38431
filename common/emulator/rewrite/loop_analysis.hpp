#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace lockstep::emulator {

/// What LLVM can tell of a function's loops, for as long as its blocks stay as they are.
struct LoopAnalysis {
  explicit LoopAnalysis(llvm::Function& function)
      : dominators(function),
        loops(dominators),
        assumptions(function),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl functions;
  llvm::TargetLibraryInfo library{functions};
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

}  // namespace lockstep::emulator
