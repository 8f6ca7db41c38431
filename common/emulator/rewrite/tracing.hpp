#pragma once

#include "emulator/rewrite/kernel_editor.hpp"

// The stages that only a traced kernel goes through, in the order in which they run.

namespace lockstep::emulator {

/// Before flatten(), which drops the declarations: notes the numbers that each variable is made of.
/// A shader's translator has done that already.
void note_fields(Unit& unit);

/// Before place_locals(): lists the points of the watchlist, and leaves a placeholder at each.
void find_points(KernelEditor& editor);

/// For place_locals() to call with each local that is about to move to a register.
void note_promotion(KernelEditor& editor, llvm::AllocaInst& local);

/// After watch_accesses(): turns the placeholders into hooks.
void watch_points(KernelEditor& editor);

}  // namespace lockstep::emulator
