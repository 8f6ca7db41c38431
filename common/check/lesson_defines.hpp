#pragma once

#include "course/catalogue.hpp"

namespace lockstep {

/// The macros that a lesson's launches define for each kernel file in `folder`, by the file's name.
/// Nothing is compiled or run. A file that is launched in several ways gets the first.
std::map<std::string, Defines> lesson_defines(const Lesson& lesson, const fs::path& folder,
                                              Backend backend);

}  // namespace lockstep
