#pragma once

#include "compute/kernel.hpp"

// A program hands its driver a text, and says nothing of where that came from.

namespace lockstep::foreign {

/// Names a folder to search, in place of the program's own and the present one.
inline constexpr const char* kSourceFolderVariable = "LOCKSTEP_SOURCE_FOLDER";

/// The text, with #line directives that lead to the user's file in which it stands, alone or in
/// strings. What is in no such file is in a copy called `name`, in the cache.
KernelSource locate_source(const std::string& text, const std::string& name);

/// The user's file that has just this text; empty if there is none.
std::string file_with(const std::string& text);

/// Lets the source include `text` as `name`.
void add_header(KernelSource& source, const std::string& name, const std::string& text);

}  // namespace lockstep::foreign
