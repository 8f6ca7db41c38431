#pragma once

#include "findings/finding.hpp"

namespace lockstep {

/// Warns of each `if (...);`, and each `for (...);` that is laid out as though it had a body. It
/// reads the text, since glslc has no such warning, and clang loses its own after a `#line`.
std::vector<Finding> empty_body_warnings(std::string_view text, const std::string& file);

}  // namespace lockstep
