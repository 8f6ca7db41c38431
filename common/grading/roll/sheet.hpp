#pragma once

#include "support/files.hpp"

namespace lockstep::grading {

using Row = std::vector<std::string>;

/// The rows of a CSV file that are not empty, with their cells trimmed. The separator may be a
/// comma, a semicolon or a tab. Throws InputError.
std::vector<Row> read_sheet(const fs::path& file);

/// With commas. A cell that a spreadsheet would run as a formula is made text.
std::string sheet_text(const std::vector<Row>& rows);

}  // namespace lockstep::grading
