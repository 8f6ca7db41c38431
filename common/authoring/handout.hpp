#pragma once

#include "course/catalogue.hpp"

namespace lockstep {

/// Writes a course that `--course` loads, with these lessons' text, starters and all hints but the
/// last. Throws InputError unless `folder` is new or empty.
void write_handout(const Catalogue& catalogue, const std::vector<const Lesson*>& lessons,
                   const fs::path& folder);

}  // namespace lockstep
