#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>
#include <string>

#include "emulator/unit.hpp"

// Once built-in functions are inlined, their arithmetic looks like the user's. So each operation
// that the user wrote, and that can go wrong, is first followed by a mark: a call that is given the
// result and then the operands, and returns the result.

namespace lockstep::emulator {

using Risk = inspect::Arithmetic::Risk;

struct Mark {
  Risk risk = Risk::not_finite;
  /// An operator, or a function's name.
  std::string name;
  bool is_signed = false;
};

/// Whether the result is meaningless when the operation goes wrong, and so is followed.
constexpr bool spoils_result(Risk risk) { return risk >= Risk::zero_divisor; }

/// Returns what later code is to use for `result`. Leaves out a mark that could show nothing.
llvm::Value* add_mark(llvm::IRBuilder<>& builder, const Mark& mark, llvm::Value* result,
                      llvm::ArrayRef<llvm::Value*> operands);

/// Nothing if the instruction is no mark.
std::optional<Mark> mark_of(const llvm::Instruction& instruction);

/// Takes a mark out, and lets its users have `result`.
void remove_mark(llvm::Instruction& mark, llvm::Value* result);

}  // namespace lockstep::emulator
