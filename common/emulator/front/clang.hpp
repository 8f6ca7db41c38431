#pragma once

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// The front end for OpenCL C and CUDA. Throws KernelError.
Unit compile_with_clang(Backend backend, const KernelSource& source);

}  // namespace lockstep::emulator
