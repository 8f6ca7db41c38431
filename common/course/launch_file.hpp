#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// A lesson's launch.toml, where the learner sets the shape of a launch. Keys may be dotted. A file
// or a value that is missing or wrong is a KernelError that points at its line.

namespace lockstep {

inline constexpr std::string_view kLaunchFileName = "launch.toml";

std::int64_t read_setting(const std::filesystem::path& file, const std::string& key,
                          std::int64_t least, std::int64_t most);

/// Letter case does not matter.
std::string read_choice(const std::filesystem::path& file, const std::string& key,
                        const std::vector<std::string>& choices);

}  // namespace lockstep
