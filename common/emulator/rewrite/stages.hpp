#pragma once

#include "emulator/rewrite/kernel_editor.hpp"

// The stages of the rewrite, in the order in which they run.

namespace lockstep::emulator {

/// For the model: flags the arithmetic inside built-ins such as __sinf, which a GPU approximates.
void mark_fast_maths(Unit& unit);

/// Inlines everything into the entry, and refuses recursion and undefined functions.
void flatten(Unit& unit);
/// Part of that: replaces one `asm` statement by what it does, or refuses it.
void translate_inline_ptx(const Unit& unit, llvm::CallInst& site);

/// Gives shared variables their places, and makes GLSL's globals into locals.
void place_globals(KernelEditor& editor);

/// Makes each load and store as narrow as the source meant it: one for each member of a struct,
/// and one element for `v[i].x`.
void split_accesses(Unit& unit);

/// For the model, in place of the last two stages: does them, and optimises as a GPU's compiler
/// does.
void optimise_for_gpu(Unit& unit);

/// Accesses in different classes never overlap; model::kNone if it may overlap any, or is no
/// access.
std::uint32_t alias_class_of(const Unit& unit, const llvm::Instruction& access);

/// Keeps simple locals in registers. When inspecting, gives the others a place in memory that the
/// analyser knows.
void place_locals(KernelEditor& editor);

/// What follow_unset_values needs to know of watch_accesses's work.
struct WatchedAccess {
  llvm::Instruction* instruction = nullptr;
  llvm::CallInst* hook = nullptr;
  inspect::SiteId site = 0;
};

/// Sends each access through the analyser.
std::vector<WatchedAccess> watch_accesses(KernelEditor& editor);

/// Tells the analyser which way each lane goes at branches that may diverge.
void watch_branches(KernelEditor& editor);

/// Carries the origin of each unset value along with it, until it is used.
void follow_unset_values(KernelEditor& editor, const std::vector<WatchedAccess>& accesses);

/// For the model, in place of the last three stages: makes the listing, counts the loops, and
/// reports each block, access and iteration of a counted loop.
void watch_for_model(KernelEditor& editor);

/// Turns barriers, warp operations, spins and traps into suspensions and exits.
void lower_waits(KernelEditor& editor);

/// Ends a thread whose group has taken too many loop iterations.
void limit_steps(KernelEditor& editor);

/// Lets a branch note its direction without a call, once its request is open.
void shorten_branch_hooks(KernelEditor& editor);

/// Gives defined results where a processor would trap and a GPU does not.
void tame_arithmetic(KernelEditor& editor);

/// Replaces the remaining stand-in calls by loads from the ThreadState, and by hooks.
void lower_builtins(KernelEditor& editor);

/// Splits the entry at its suspensions.
void make_coroutine(KernelEditor& editor);

}  // namespace lockstep::emulator
