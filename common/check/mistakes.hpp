#pragma once

#include "course/catalogue.hpp"

namespace lockstep {

/// A wrong answer, made by editing a solution, which the check must not pass.
struct Mistake {
  std::string name;
  /// The new text of each file that differs, by its path below the lesson's solutions.
  std::map<fs::path, std::string> files;
  /// The kind of the first finding, or "goal". Empty accepts any failure but a compile error.
  std::string expected;
  /// Words that the explanation must contain.
  std::string says;
};

/// Those in tests/mistakes/ that can be made in this language. Throws InputError for an edit that
/// does not apply.
std::vector<Mistake> listed_mistakes(const Lesson& lesson, Backend backend);

}  // namespace lockstep
