#pragma once

#include "grading/gradebook.hpp"

namespace lockstep::grading {

/// Turns a verdict on the files below the current folder into a mark of bounded size.
Mark mark_of(Verdict verdict);

/// A mark for work that was not run to a verdict.
Mark mark_without_verdict(const Lesson& lesson, Backend backend, Status status,
                          const std::string& reason);

/// A failure that missing or unusable files may have caused names them first.
void explain_shortfall(Mark& mark, const std::string& shortfall, const std::string& mistake);

/// The text as valid UTF-8, with no control characters but newline and tab.
std::string clean_text(const std::string& text);

}  // namespace lockstep::grading
