#pragma once

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// The front end for GLSL: unoptimised SPIR-V from glslc, with these specialisation constants.
/// Throws KernelError for an instruction that it does not know.
Unit translate_shader(const spirv::Module& shader, const spirv::Interface& interface,
                      const KernelSource& source,
                      const std::map<std::uint32_t, std::uint64_t>& constants);

}  // namespace lockstep::emulator
