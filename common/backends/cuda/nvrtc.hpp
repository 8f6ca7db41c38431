#pragma once

#include <string>

#include "compute/kernel.hpp"

namespace lockstep::cuda {

struct CompiledKernel {
  /// Machine code for the card or, if NVRTC is too old to know the card, PTX.
  std::string image;
  std::string mangled_name;
  Signature signature;
};

/// NVRTC's version, such as "13.0". Throws Unavailable if there is no CUDA Toolkit.
std::string nvrtc_version();

/// Compiles for a compute capability such as 90. Needs no GPU. Throws KernelError.
CompiledKernel compile_with_nvrtc(const KernelSource& source, int capability);

}  // namespace lockstep::cuda
