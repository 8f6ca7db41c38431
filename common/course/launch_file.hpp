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

/// Refuses a key of `file` that is not `known`, and that none of `models` has even in a comment.
/// A file that does not exist has no keys.
void require_known_settings(const std::filesystem::path& file, std::vector<std::string> known,
                            const std::vector<std::filesystem::path>& models);

/// Letter case does not matter.
std::string read_choice(const std::filesystem::path& file, const std::string& key,
                        const std::vector<std::string>& choices);

}  // namespace lockstep
