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
/// A page for each student, with only their own work, by the name of its file.
std::map<std::string, std::string> feedback_pages(const Gradebook& book);
/// Gradescope's results.json.
std::string gradescope_json(const Gradebook& book, const Student& student);

std::string gradebook_json(const Gradebook& book);
/// Reads what gradebook_json() wrote. Throws InputError.
Gradebook read_gradebook(const fs::path& file);

/// A mark in a table: its points, "-" if it was not attempted, or "?" if it was not judged.
std::string cell_of(const Gradebook& book, const Mark& mark);
/// A sentence on what a mark earned for speed, if its lesson gives points for that.
std::string speed_in_words(const Gradebook& book, const Mark& mark);
/// The student's notes, after one on lateness if that is due.
std::vector<std::string> remarks_on(const Student& student);
/// With a byte-order mark, unless it is plain ASCII.
std::string for_spreadsheets(const std::string& csv);
/// "40/60", or "40+?/60" while some points are not judged.
std::string total_of(const Score& score);

}  // namespace lockstep::grading
