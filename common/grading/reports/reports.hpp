#pragma once

#include "grading/gradebook.hpp"
#include "report/style.hpp"

// The forms that a gradebook takes. docs/grading.md describes them.

namespace lockstep::grading {

std::string gradebook_table(const Gradebook& book, const Style& style);
std::string gradebook_csv(const Gradebook& book);
std::string gradebook_junit(const Gradebook& book);
/// One page that needs no other file.
std::string gradebook_html(const Gradebook& book);
/// Gradescope's results.json.
std::string gradescope_json(const Gradebook& book, const Student& student);

std::string gradebook_json(const Gradebook& book);
/// Reads what gradebook_json() wrote. Throws InputError.
Gradebook read_gradebook(const fs::path& file);

/// A mark in a table: its points, "-" if it was not attempted, or "?" if it was not judged.
std::string cell_of(const Gradebook& book, const Mark& mark);
/// "40/60", or "40+?/60" while some points are not judged.
std::string total_of(const Score& score);

}  // namespace lockstep::grading
