#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace lockstep {

/// Throws KernelError, pointing at the line, if the file is not TOML.
toml::table read_toml(const std::filesystem::path& file);

}  // namespace lockstep
