#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instruction.h>

#include "emulator/rewrite/loop_analysis.hpp"
#include "model/listing.hpp"

// What LLVM's instructions become on NVIDIA's GPUs since Volta.

namespace lockstep::emulator {

using MachineCode = llvm::SmallVector<model::Instruction, 3>;

/// Empty if it is free, or is folded into the instruction that uses it. Lines, sites and operands
/// are left to the caller.
MachineCode machine_code_of(const llvm::Instruction& instruction);

/// The 32-bit registers that a value of this type fills.
std::uint32_t words_of(const llvm::Type* type);

/// An estimate of the registers that a thread needs.
std::uint32_t registers_of(const llvm::Function& function);

}  // namespace lockstep::emulator
