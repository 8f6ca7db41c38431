#pragma once

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// The front end for OpenCL C and CUDA. Throws KernelError. `compiled` keeps clang's output, and
/// spares running clang if it holds that already.
Unit compile_with_clang(Backend backend, const KernelSource& source, ClangOutput& compiled);

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context);

/// Makes `unit` of one kernel of a module from clang.
void take_kernel(Unit& unit, std::unique_ptr<llvm::Module> module, llvm::Function& kernel);

}  // namespace lockstep::emulator
