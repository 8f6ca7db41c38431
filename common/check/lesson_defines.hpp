#pragma once

#include "course/catalogue.hpp"

namespace lockstep {

/// The macros that a lesson's launches define for each kernel file in `folder`, by the file's name.
/// Nothing is compiled or run. A file that is launched in several ways gets the first.
std::map<std::string, Defines> lesson_defines(const Lesson& lesson, const fs::path& folder,
                                              Backend backend);

/// The folders, beyond the system's own, of the headers that the lesson's host programs include.
std::vector<fs::path> lesson_include_folders(const Lesson& lesson);

}  // namespace lockstep
