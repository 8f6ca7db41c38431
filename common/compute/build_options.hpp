#pragma once

#include "compute/kernel.hpp"

namespace lockstep {

/// The name and the value of a -D. Throws InputError.
std::pair<std::string, std::string> parse_define(const std::string& define);

/// Takes options as the language's own compiler does, in one string. A relative -I starts at
/// `folder`. Throws InputError for an option that is not known: a downloaded file can carry these,
/// and some of a compiler's options run other programs.
void add_build_options(KernelSource& source, Backend backend, const std::string& options,
                       const std::filesystem::path& folder);

}  // namespace lockstep
