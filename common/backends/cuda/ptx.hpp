#pragma once

#include <string>
#include <vector>

#include "compute/kernel.hpp"

namespace lockstep::cuda {

struct PtxEntry {
  std::string mangled_name;
  Signature signature;
};

/// The kernels that PTX text defines. It tells the parameters' sizes and which are floats, but not
/// their names.
std::vector<PtxEntry> entries_of(const std::string& ptx);

}  // namespace lockstep::cuda
