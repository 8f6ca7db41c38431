#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/kernel.hpp"

namespace lockstep::cuda {

struct CompiledKernel {
  /// Machine code for the card or, if NVRTC is too old to know the card, PTX.
  std::string image;
  std::string mangled_name;
  Signature signature;
};

/// NVRTC's version: 12040 for 12.4. Throws Misfit if there is no CUDA Toolkit.
int nvrtc_version();

/// The compute capabilities that NVRTC compiles for.
std::vector<int> nvrtc_architectures();

/// The folders with the headers, such as cooperative_groups.h, of the toolkit that has this NVRTC.
std::vector<std::filesystem::path> toolkit_headers(const std::filesystem::path& nvrtc_file);

/// Compiles for a compute capability such as 90. Needs no GPU. Throws KernelError.
CompiledKernel compile_with_nvrtc(const KernelSource& source, int capability);

}  // namespace lockstep::cuda
