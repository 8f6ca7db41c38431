#pragma once

#include <string>
#include <string_view>

#include "findings/finding.hpp"

namespace lockstep {

/// What every compiler is told the user's file is called. A plain name survives any compiler's
/// quoting, and is turned back into the real path in findings.
inline constexpr std::string_view kSourceAlias = "<stdin>";

/// The errors in a log of clang, an OpenCL driver, NVRTC or glslc, pointing into `file`.
/// Some drivers ignore `#line`, and count the `added_lines` that were put before the user's first.
/// Throws MachineError if the log names no line and a disk is full.
KernelError compile_error(std::string_view log, const std::string& file,
                          std::uint32_t added_lines = 0);

/// The options, with spaces between them, that make clang give what compile_warnings() looks for.
std::string clang_warning_options();

/// The warnings in a log of clang that are nearly always slips, pointing into `file`.
std::vector<Finding> compile_warnings(std::string_view log, const std::string& file);

/// A kernel's text with spaces in place of its comments.
std::string without_comments(std::string text);

/// The same warnings for a shader, from its text, since glslc has no such warnings.
std::vector<Finding> shader_warnings(std::string_view text, const std::string& file);

}  // namespace lockstep
