#pragma once

#include <functional>

#include "grading/gradebook.hpp"
#include "grading/roll/roll.hpp"

namespace lockstep::grading {

/// Gives the students of `book` their names and ids from the roll, and adds those who handed in
/// nothing. Returns the file that the platform imports. `notify` hears what needs a second look.
std::string match_with_roll(Gradebook& book, const Roll& roll,
                            const std::function<void(const std::string&)>& notify);

}  // namespace lockstep::grading
