#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string capitalised(std::string text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);

/// With U+FFFD in place of each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// FNV-1a. Unlike std::hash it is the same on every machine, so it can be stored and shared.
std::uint64_t stable_hash(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, or "" if none is close.
std::string closest(std::string_view word, const std::vector<std::string>& candidates);

/// "1,048,576".
std::string with_commas(std::uint64_t number);
/// "1 element", "1,024 elements".
std::string counted(std::uint64_t number, std::string_view noun);
/// "12 bytes", "1.5 MiB".
std::string in_bytes(std::uint64_t bytes);
/// "12.0 us", "3.41 ms", "1.20 s".
std::string in_seconds(double seconds);

}  // namespace lockstep
