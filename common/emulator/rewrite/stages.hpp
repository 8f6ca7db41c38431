#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/ValueHandle.h>
#include "emulator/rewrite/kernel_editor.hpp"

// The stages of the rewrite, in the order in which they run.

namespace lockstep::emulator {

using ValueSet = llvm::SmallPtrSet<llvm::Value*, 32>;

/// When inspecting: marks the user's arithmetic (emulator/marks.hpp), and atomics of a group's
/// scope.
void mark_source(Unit& unit);
/// Otherwise these two take out what is there only for the inspector.
void drop_marks(Unit& unit);
void drop_async_copy_calls(Unit& unit);

/// For the model: flags the arithmetic inside built-ins such as __sinf, which a GPU approximates.
void mark_fast_maths(Unit& unit);

/// Keeps one of the two bodies that a tensor operation has: the exact one, or that of a card.
void choose_tensor_code(Unit& unit, bool for_model);

/// Inlines everything into the entry, and refuses undefined functions.
void flatten(Unit& unit);
/// Parts of that. Afterwards a function's address is only a number.
void make_calls_direct(Unit& unit);
void remove_recursion(Unit& unit);
/// Replaces each `asm` statement by what it does, or refuses it.
void translate_inline_ptx(Unit& unit);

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

/// For CUDA that is not being judged: has a warp's lanes take the steps of a `volatile` reduction
/// together.
void keep_warps_in_step(Unit& unit);

/// An operation that test_arithmetic is to test.
struct WatchedArithmetic {
  inspect::SiteId site = 0;
  llvm::TrackingVH<llvm::Value> result;
  std::vector<llvm::TrackingVH<llvm::Value>> operands;
  /// Stands where the test will, and for the shadow that a failure gives to `spoilt`.
  llvm::Instruction* placeholder = nullptr;
  /// The result as the kernel uses it; null unless a failure makes it meaningless.
  llvm::Value* spoilt = nullptr;
};

/// Replaces each mark by a site and a placeholder.
std::vector<WatchedArithmetic> watch_arithmetic(KernelEditor& editor);
/// The values that may be an infinity which the source spells out, as for a mask.
ValueSet meant_infinities(const KernelEditor& editor);

/// Finds the loops that are sure to end, and what the kernel's result may depend on.
void survey(KernelEditor& editor);

/// Tells the analyser where each async copy starts and ends, and what each wait is for.
void watch_async_copies(KernelEditor& editor);

/// What follow_unset_values needs to know of watch_accesses's work.
struct WatchedAccess {
  llvm::Instruction* instruction = nullptr;
  llvm::CallInst* hook = nullptr;
  inspect::SiteId site = 0;
};

/// Sends each access through the analyser.
std::vector<WatchedAccess> watch_accesses(KernelEditor& editor);

/// Marks the reads whose values are only printed.
void find_printed_reads(KernelEditor& editor, const std::vector<WatchedAccess>& accesses);

/// Tells the analyser which way each lane goes at branches that may diverge.
void watch_branches(KernelEditor& editor);

/// Carries the origin of each unset value along with it, until it is used.
void follow_unset_values(KernelEditor& editor, const std::vector<WatchedAccess>& accesses,
                         const std::vector<WatchedArithmetic>& arithmetic);

/// For the model, in place of the last three stages: makes the listing, counts the loops, and
/// reports each block, access and iteration of a counted loop.
void watch_for_model(KernelEditor& editor);

/// Whether lower_waits would find nothing but barriers of the group.
bool waits_only_at_barriers(const KernelEditor& editor);
/// For a plain run: leaves its values in registers and, unless `quick`, unrolls
/// as a GPU's compiler does.
void simplify(Unit& unit, bool quick);
void write_out_exponentials(Unit& unit);
/// A group's threads share a core, so their atomics on shared memory need no lock.
void relax_shared_atomics(Unit& unit);
/// Puts barriers in the loops that run faster if a group's threads take each iteration together.
void interchange_loops(Unit& unit);
/// If every thread comes to every barrier, makes the schedule Schedule::groups.
void loop_over_group(Unit& unit);

/// Otherwise: turns barriers, warp operations, spins and traps into suspensions and exits.
void lower_waits(KernelEditor& editor);
/// These two follow that for a plain run. The first has a warp's lanes take a long stride together.
void take_turns_in_loops(Unit& unit);
/// If the kernel is not too large, makes the schedule Schedule::rows.
void loop_over_rows(Unit& unit);

/// Ends a thread whose group has taken too many loop iterations.
void limit_steps(KernelEditor& editor);

/// Lets a branch note its direction without a call, once its request is open.
void shorten_branch_hooks(KernelEditor& editor);

/// Calls the analyser when an operation goes wrong.
void test_arithmetic(KernelEditor& editor, const std::vector<WatchedArithmetic>& watched);

/// Gives defined results where a processor would trap and a GPU does not.
void tame_arithmetic(KernelEditor& editor);

/// Replaces the remaining stand-in calls by loads from the ThreadState, and by hooks.
void lower_builtins(KernelEditor& editor);

/// Splits the entry at its suspensions.
void make_coroutine(KernelEditor& editor);

}  // namespace lockstep::emulator
