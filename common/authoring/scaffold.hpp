#pragma once

#include "support/files.hpp"

namespace lockstep {

struct Scaffold {
  /// "25-my-lesson".
  std::string folder;
  std::vector<fs::path> files;
};

/// Adds a small, working lesson to the course whose sources are in `course`, after its last one.
/// Starts a course there if there is none. Throws InputError rather than replace any file.
Scaffold scaffold_lesson(const fs::path& course, std::string_view name);

}  // namespace lockstep
