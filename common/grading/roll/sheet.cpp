#include "grading/roll/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/intake/encoding.hpp"
#include "grading/reports/reports.hpp"
#include "support/errors.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxSheetBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxRows = 20'000;

struct Sheet {
  std::vector<Row> rows;
  bool ends_in_quotes = false;
};

Sheet split_cells(std::string_view text, char separator) {
  Sheet sheet;
  Row row{""};
  bool& quoted = sheet.ends_in_quotes;
  for (std::size_t i = 0; i < text.size() && sheet.rows.size() <= kMaxRows; ++i) {
    const char letter = text[i];
    if (quoted && text.substr(i, 2) == "\"\"") {
      row.back() += text[i++];
    } else if (letter == '"' && (quoted || trim(row.back()).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != separator && letter != '\n')) {
      row.back() += letter;
    } else {
      row.back() = std::string(trim(row.back()));
      if (letter == '\n' && !join(row, "").empty()) sheet.rows.push_back(row);
      if (letter == '\n') row.clear();
      row.emplace_back();
    }
  }
  return sheet;
}

/// The right separator cuts many rows into the same, large, number of cells.
std::size_t regularity_of(const Sheet& sheet) {
  std::map<std::size_t, std::size_t> cuts_by_width;
  std::size_t most = 0;
  for (const Row& row : sheet.rows)
    most = std::max(most, cuts_by_width[row.size()] += row.size() - 1);
  return most;
}

}  // namespace

std::vector<Row> read_sheet(const fs::path& file) {
  if (contains(" .xlsx .xls .ods .numbers ",
               fmt::format(" {} ", lowercase(file.extension().string())))) {
    throw InputError(
        fmt::format("{} is a workbook. Save it as CSV, and give that file.", display_path(file)));
  }
  const std::string text =
      replace_all(read_saved_text(file, kMaxSheetBytes), "\xC2\xA0", " ") + '\n';
  Sheet best = split_cells(text, ',');
  for (const char separator : {';', '\t'}) {
    Sheet other = split_cells(text, separator);
    if (regularity_of(other) > regularity_of(best)) best = std::move(other);
  }
  if (best.rows.size() > kMaxRows) {
    throw InputError(fmt::format("{} has more than {} rows. Export the roll of one class.",
                                 display_path(file), with_commas(kMaxRows)));
  }
  if (best.ends_in_quotes) {
    throw InputError(
        fmt::format("{} has a quotation mark in row {} that is never closed. Export it again.",
                    display_path(file), best.rows.size() + 1));
  }
  return best.rows;
}

std::string sheet_text(const std::vector<Row>& rows) {
  std::string text;
  for (Row row : rows) {
    for (std::string& cell : row) {
      // Moodle writes a dash for no date.
      const bool is_plain = cell == "-" || (cell.find_first_of(",;\n") == std::string::npos &&
                                            csv_text(cell).size() == cell.size() + 2);
      if (!is_plain) cell = csv_text(cell);
    }
    text += join(row, ",") + "\r\n";
  }
  return for_spreadsheets(text);
}

}  // namespace lockstep::grading
