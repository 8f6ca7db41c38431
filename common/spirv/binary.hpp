#pragma once

#include "compute/kernel.hpp"

namespace lockstep::spirv {

inline constexpr std::size_t kMaxBinaryBytes = std::size_t{16} << 20;

/// Makes a source of a compiled shader, which messages call `name`. Its lines are those of its
/// GLSL, if it was compiled with -g, and otherwise those of a listing of its instructions. Throws
/// InputError if it is not valid SPIR-V for Vulkan.
KernelSource source_of_binary(std::string_view bytes, const std::string& name);

/// Whether findings name instructions, and not lines of GLSL.
bool is_listing(const std::string& file);

/// What to tell a user whose findings are in a listing.
inline constexpr std::string_view kHowToGetLines =
    "The shader has no line numbers, so findings name its SPIR-V instructions. For lines of GLSL, "
    "compile it with `glslc -g`.";

}  // namespace lockstep::spirv
