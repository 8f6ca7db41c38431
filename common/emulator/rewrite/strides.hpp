// How a loop's addresses change from one thread to the next, and from one iteration to the next.
// The answers only choose between two correct ways to run the loop, so they may be guesses.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace lockstep::emulator {

/// What each iteration adds to a value of the loop's header; null if that is not always the same.
llvm::Value* step_of(const llvm::Loop& loop, const llvm::PHINode& counter);

/// Whether this is a plain inner loop in which neighbouring threads mostly use neighbouring
/// addresses, and go on to others in the next iteration.
bool is_coalesced(const llvm::Loop& loop);

/// Whether a counter's step depends on the number of groups.
bool strides_over_the_grid(const llvm::Loop& loop);

}  // namespace lockstep::emulator
