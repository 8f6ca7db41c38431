#pragma once

#include <map>

#include "host/build/build.hpp"

// What can be told from a program's text before any compiler has seen it.

namespace lockstep::cudart {

enum class Language : std::uint8_t { cuda, cpp, c };

/// Whether it is named as a C, C++ or CUDA file is.
bool is_source_name(const fs::path& file);
Language language_of(const fs::path& file, std::string_view text);

/// Whether it holds the headers of NVIDIA's toolkit.
bool is_toolkit_folder(const fs::path& folder);

/// The text of each source file, and of the user's headers that they reach, by absolute path.
std::map<fs::path, std::string> texts_of(const BuildRequest& request);

/// nvcc takes `<< <` and `>> >` in a launch, as formatters leave them, and clang does not. Closes
/// them up, and keeps every other character in its column.
std::string with_closed_chevrons(std::string text);

/// nvcc takes `%laneid` in inline PTX, where clang wants `%%laneid`.
std::string with_escaped_registers(std::string text);

}  // namespace lockstep::cudart
