#pragma once

#include <optional>

#include "grading/roll/sheet.hpp"

namespace lockstep::grading {

/// A student on the roll.
struct Enrolment {
  std::string name;
  std::string id;
  /// What else a folder might be named after: logins, addresses and other numbers.
  std::vector<std::string> aliases;
  bool late = false;
  /// What the platform marks them out of, if it says.
  std::optional<double> out_of;
  Row row;
};

/// The class as a platform lists it: Canvas's gradebook, Moodle's grading worksheet or gradebook,
/// or any table with a column of names, ids or logins.
class Roll {
 public:
  /// `column` names the one for the marks; if it is empty, that is worked out. Throws InputError.
  Roll(const fs::path& file, const std::string& column);

  [[nodiscard]] const std::vector<Enrolment>& students() const { return students_; }
  /// Whether its ids are those that the platform puts in the names of submissions.
  [[nodiscard]] bool has_platform_ids() const { return kind_ != Kind::other; }
  [[nodiscard]] const std::string& marks_heading() const { return heading_[marks_]; }

  /// What the platform imports, given a mark for each student. Where that is empty, or the student
  /// is excused, the cell stays as it was.
  [[nodiscard]] std::string with_marks(const std::vector<std::optional<double>>& marks,
                                       double out_of) const;

 private:
  enum class Kind : std::uint8_t { canvas, moodle_worksheet, other };

  void sort_rows(std::vector<Row> rows);
  void choose_marks_column(const std::string& wanted);
  void describe(Enrolment& student) const;

  Kind kind_ = Kind::other;
  Row heading_;
  /// Canvas's "Points Possible".
  Row possible_;
  std::vector<Enrolment> students_;
  std::size_t marks_ = 0;
};

}  // namespace lockstep::grading
