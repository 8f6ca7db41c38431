#pragma once

#include <string>
#include <string_view>

#include "findings/finding.hpp"

namespace lockstep {

/// What every compiler is told the user's file is called. A plain name survives any compiler's
/// quoting, and is turned back into the real path in findings.
inline constexpr std::string_view kSourceAlias = "<stdin>";

/// The errors in a log of clang, an OpenCL driver, NVRTC or glslc, pointing into `file`.
KernelError compile_error(std::string_view log, const std::string& file);

}  // namespace lockstep
