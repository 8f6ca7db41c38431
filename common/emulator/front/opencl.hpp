#pragma once

#include "emulator/unit.hpp"

// What OpenCL C needs besides clang: its versions, and its library of built-in functions.

namespace lockstep::emulator {

/// For clang, with spaces between them.
std::string opencl_options(const KernelSource& source);

/// The headers that define what a compiled kernel calls and libclc lacks or gets wrong. They are
/// slow to parse, so a kernel is compiled again with them only if it needs them. The compiled code
/// is asked, since a macro can make a name that is nowhere in the text.
std::vector<std::string> extra_opencl_headers(const llvm::Module& module);

/// Defines the built-in functions that the module calls.
void link_opencl_library(llvm::Module& module);

}  // namespace lockstep::emulator
