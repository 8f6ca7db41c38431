#pragma once

#include "grading/gradebook.hpp"
#include "grading/submission.hpp"

namespace lockstep::grading {

/// A student's entry in `book`, in which the best copy of each lesson counts. Its notes say what
/// was guessed, chosen and left unused. `marks` has the shape of `submission.copies`.
Student with_best_copies(const Gradebook& book, const Submission& submission,
                         const std::vector<std::vector<Mark>>& marks);

}  // namespace lockstep::grading
