#include "grading/roll/roll.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

#include "grading/intake/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

// Headings, as squeezed() spells them. Moodle translates its own.
constexpr std::string_view kNames =
    "student fullname name studentname vollstandigername nomcomplet nombrecompleto volledigenaam";
constexpr std::string_view kFirstNames = "firstname givenname vorname prenom nombre voornaam";
constexpr std::string_view kLastNames =
    "lastname surname familyname nachname nom nomdefamille apellidos achternaam";
constexpr std::string_view kIds = "id studentid userid idnumber studentnumber identifier";
constexpr std::string_view kAliases =
    "sisuserid sisloginid login username githubusername github email emailaddress emailadresse "
    "adressedecourriel direcciondecorreo";
constexpr std::string_view kGrades = "grade bewertung note calificacion cijfer";
constexpr std::string_view kMaximumGrades =
    "maximumgrade bestwertung notemaximale calificacionmaxima maximumcijfer";
constexpr const char* kNewColumn = "Lockstep";
constexpr std::size_t kMaxCellBytes = 200;

bool is_among(const std::string& cell, std::string_view headings) {
  return std::ranges::count(split(headings, ' '), squeezed(cell)) > 0;
}

/// The earlier of `headings` win.
std::optional<std::size_t> column_among(const Row& heading, std::string_view headings) {
  for (const std::string& wanted : split(headings, ' ')) {
    const auto found = std::ranges::find(heading, wanted, squeezed);
    if (found != heading.end()) return found - heading.begin();
  }
  return std::nullopt;
}

/// The first group of `pattern`, if all of `cell` matches it.
std::optional<std::string> captured(const std::string& cell, const std::regex& pattern) {
  std::smatch match;
  if (cell.size() > kMaxCellBytes || !std::regex_match(cell, match, pattern)) return std::nullopt;
  return match[1];
}

/// 101 from "Participant 101", in any language.
std::optional<std::string> participant_in(const std::string& cell) {
  static const std::regex kParticipant("[^0-9]+([0-9]+)");
  return captured(cell, kParticipant);
}

/// Spreadsheets turn 12345 into 12345.0, 12,345, '12345 or ="12345".
std::string plain_id(const std::string& cell) {
  static const std::regex kNumber(R"re(['="]*([0-9]+(?:[,. '][0-9]{3})*)(?:[.,]0{1,2})?"?)re");
  const std::optional<std::string> number = captured(cell, kNumber);
  return number ? squeezed(*number) : cell;
}

/// The last comma or point is the decimal one.
std::optional<double> positive_number(const std::string& cell) {
  std::string text = replace_all(cell, ",", ".");
  while (text.find('.') != text.rfind('.')) text.erase(text.find('.'), 1);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value > 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// "Week 1" from Canvas's "Week 1 (4711)", or from Moodle's "Assignment: Week 1 (Real)".
std::optional<std::string> assignment_in(const std::string& heading) {
  static const std::regex kAssignment(R"((.*) \([0-9]+\))");
  static const std::regex kActivity(R"([^:]+: (.*) \(Real\))");
  const std::optional<std::string> activity = captured(heading, kActivity);
  return activity ? activity : captured(heading, kAssignment);
}

bool is_heading(const Row& row) {
  return column_among(row, kNames) || column_among(row, kLastNames) || column_among(row, kIds) ||
         column_among(row, kAliases);
}

}  // namespace

Roll::Roll(const fs::path& file, const std::string& column) {
  std::vector<Row> rows = read_sheet(file);
  rows.erase(rows.begin(), std::ranges::find_if(rows, is_heading));
  if (rows.size() < 2) {
    throw InputError(fmt::format(
        "{} lists no students under a heading such as ID, Name or Username. Give Canvas's exported "
        "gradebook, or Moodle's grading worksheet.",
        display_path(file)));
  }
  sort_rows(std::move(rows));
  choose_marks_column(column);
  std::map<std::string, std::string> owners;
  for (Enrolment& student : students_) {
    describe(student);
    if (kind_ == Kind::moodle_worksheet && !student.out_of) {
      throw InputError(fmt::format(
          "in {}, the maximum grade of {} is no number. Give the worksheet as Moodle exported it.",
          display_path(file), student.name));
    }
    if (student.id.empty()) continue;
    if (contains(lowercase(student.id), "e+") || !owners.emplace(student.id, student.name).second) {
      throw InputError(
          fmt::format("in {}, the id {} of {} is there twice, or a spreadsheet has rounded it. "
                      "Give the file as the platform exported it.",
                      display_path(file), student.id, student.name));
    }
  }
}

void Roll::sort_rows(std::vector<Row> rows) {
  // A table need not start in the first column, and a spreadsheet may pad it at the right.
  const auto margin = std::ranges::find_if_not(rows[0], &std::string::empty) - rows[0].begin();
  for (Row& row : rows) row.erase(row.begin(), row.begin() + std::min(margin, std::ssize(row)));
  heading_ = rows[0];
  while (heading_.back().empty()) heading_.pop_back();
  rows.erase(rows.begin());
  std::erase_if(rows, [&](Row& row) {
    row.resize(heading_.size());
    return row == heading_;
  });

  const std::optional<std::size_t> id = column_among(heading_, "id");
  const std::size_t first = column_among(heading_, "identifier").value_or(0);
  if (id && column_among(heading_, "section")) {
    kind_ = Kind::canvas;
  } else if (column_among(heading_, kGrades) && column_among(heading_, kMaximumGrades) &&
             std::ranges::any_of(
                 rows, [&](const Row& row) { return participant_in(row[first]).has_value(); })) {
    kind_ = Kind::moodle_worksheet;
  }
  for (Row& row : rows) {
    const bool is_possible = column_among(row, "pointspossible").has_value();
    // Canvas has rows for the posting policy, and for the student whom teachers pretend to be.
    const bool is_nobody = (kind_ == Kind::canvas && id &&
                            (row[*id].empty() || column_among(row, "studenttest teststudent"))) ||
                           (kind_ == Kind::moodle_worksheet && !participant_in(row[first]));
    if (is_possible) possible_ = row;
    if (!is_possible && !is_nobody) students_.push_back({.row = std::move(row)});
  }
}

void Roll::choose_marks_column(const std::string& wanted) {
  std::vector<std::size_t> fitting;
  for (std::size_t i = 0; i < heading_.size(); ++i) {
    const std::optional<std::string> assignment = assignment_in(heading_[i]);
    bool fits = false;
    if (!wanted.empty()) {
      fits = squeezed(wanted) == squeezed(heading_[i]) ||
             (assignment && squeezed(wanted) == squeezed(*assignment));
    } else if (kind_ == Kind::canvas || (kind_ == Kind::other && assignment)) {
      // An assignment that has marks may be last week's, so it is never chosen unasked.
      fits = assignment && std::ranges::none_of(students_, [&](const Enrolment& student) {
               return positive_number(student.row[i]).has_value();
             });
    } else {
      fits = kind_ == Kind::moodle_worksheet ? is_among(heading_[i], kGrades)
                                             : heading_[i] == kNewColumn;
    }
    if (fits) fitting.push_back(i);
  }
  if (!wanted.empty() && fitting.size() > 1) {
    throw InputError(
        fmt::format(R"(--roll-column {} fits both "{}" and "{}". Give the whole of one heading.)",
                    wanted, heading_[fitting[0]], heading_[fitting[1]]));
  }
  marks_ = fitting.size() == 1 ? fitting.front() : heading_.size();
  if (marks_ < heading_.size()) return;
  heading_.push_back(wanted.empty() ? kNewColumn : wanted);
  if (!possible_.empty()) possible_.emplace_back();
  for (Enrolment& student : students_) student.row.emplace_back();
}

void Roll::describe(Enrolment& student) const {
  const auto cell = [&](std::string_view headings) {
    const std::optional<std::size_t> column = column_among(heading_, headings);
    return column ? student.row[*column] : std::string();
  };
  student.id = plain_id(cell(kIds));
  if (kind_ == Kind::moodle_worksheet) {
    const std::size_t column = column_among(heading_, "identifier").value_or(0);
    student.id = participant_in(student.row[column]).value_or("");
    student.out_of = positive_number(cell(kMaximumGrades));
    // "Submitted for grading - 2 hours late"
    student.late = std::ranges::any_of(
        plain_words(cell("status statut estado")),
        [](const std::string& word) { return is_among(word, "late spat retard retraso laat"); });
  }
  if (!possible_.empty()) student.out_of = positive_number(possible_[marks_]);
  for (std::size_t i = 0; i < heading_.size(); ++i) {
    const bool is_alias = is_among(heading_[i], kAliases) || is_among(heading_[i], kIds);
    if (is_alias && !student.row[i].empty()) student.aliases.push_back(plain_id(student.row[i]));
  }
  student.name = cell(kNames);
  if (student.name.empty()) student.name = trim(cell(kFirstNames) + ' ' + cell(kLastNames));
  if (student.name.empty() && !student.aliases.empty()) student.name = student.aliases.front();
}

std::string Roll::with_marks(const std::vector<std::optional<double>>& marks, double out_of) const {
  std::vector<Row> rows{heading_};
  if (kind_ == Kind::canvas) {
    Row& possible = rows.emplace_back(heading_.size());
    possible.front() = "Points Possible";
    possible[marks_] = fmt::format(
        "{}", possible_.empty() ? out_of : positive_number(possible_[marks_]).value_or(out_of));
  }
  const std::optional<std::size_t> id = column_among(heading_, "id");
  for (std::size_t i = 0; i < students_.size(); ++i) {
    Row& row = rows.emplace_back(students_[i].row);
    const std::optional<double> mark = marks[i];
    if (mark && lowercase(row[marks_]) != "ex") row[marks_] = fmt::format("{}", *mark);
    if (kind_ == Kind::canvas && id) row[*id] = students_[i].id;
  }
  if (kind_ != Kind::canvas) return sheet_text(rows);

  // The other assignments stay out, so that importing cannot undo marks given since the export.
  const std::size_t about_student =
      std::max(column_among(heading_, "section").value_or(0), id.value_or(0)) + 1;
  for (Row& row : rows) {
    const std::string mark = row[marks_];
    row.resize(about_student);
    row.push_back(mark);
  }
  return sheet_text(rows);
}

}  // namespace lockstep::grading
