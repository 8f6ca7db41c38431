#pragma once

#include "emulator/rewrite/workshop.hpp"

// The stages of the rewrite, in the order in which they run.

namespace lockstep::emulator {

/// Inlines everything into the entry, and refuses recursion, assembly and undefined functions.
void flatten(Unit& unit);

/// Gives shared variables their places, and makes GLSL's globals into locals.
void place_globals(Workshop& shop);

/// Makes each load and store as narrow as the source meant it: one for each member of a struct,
/// and one element for `v[i].x`.
void split_accesses(Unit& unit);

/// Keeps simple locals in registers. When inspecting, gives the others a place in memory that the
/// analyser knows.
void place_locals(Workshop& shop);

/// What follow_unset_values needs to know of watch_accesses's work.
struct WatchedAccess {
  llvm::Instruction* instruction = nullptr;
  llvm::CallInst* hook = nullptr;
  inspect::SiteId site = 0;
};

/// Sends each access through the analyser.
std::vector<WatchedAccess> watch_accesses(Workshop& shop);

/// Tells the analyser which way each lane goes at branches that may diverge.
void watch_branches(Workshop& shop);

/// Carries the origin of each unset value along with it, until it is used.
void follow_unset_values(Workshop& shop, const std::vector<WatchedAccess>& accesses);

/// Turns barriers, warp operations, spins and traps into suspensions and exits.
void lower_waits(Workshop& shop);

/// Ends a thread whose group has taken too many loop iterations.
void limit_steps(Workshop& shop);

/// Lets a branch note its direction without a call, once its request is open.
void shorten_branch_hooks(Workshop& shop);

/// Gives defined results where a processor would trap and a GPU does not.
void tame_arithmetic(Workshop& shop);

/// Replaces the remaining stand-in calls by loads from the ThreadState, and by hooks.
void lower_builtins(Workshop& shop);

/// Splits the entry at its suspensions.
void make_coroutine(Workshop& shop);

}  // namespace lockstep::emulator
