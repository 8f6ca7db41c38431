#include "grading/roll/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grading/intake/encoding.hpp"
#include "grading/marking.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

/// Finds a student's line on the roll. A key that two lines share finds neither.
class RollIndex {
 public:
  struct Match {
    std::size_t line = 0;
    bool is_guess = false;
  };

  explicit RollIndex(const Roll& roll) : has_platform_ids_(roll.has_platform_ids()) {
    for (std::size_t line = 0; line < roll.students().size(); ++line) {
      const Enrolment& student = roll.students()[line];
      by_id_[unpadded(student.id)].insert(line);
      by_name_[in_any_order(student.name)].insert(line);
      by_name_[squeezed(student.name)].insert(line);
      for (const std::string& alias : student.aliases) {
        by_alias_[unpadded(squeezed(alias))].insert(line);
        by_alias_[unpadded(squeezed(alias.substr(0, alias.find('@'))))].insert(line);
      }
    }
  }

  [[nodiscard]] std::optional<Match> find(const Student& student) const {
    if (!student.id.empty()) {
      // Another table's ids may be other numbers altogether, so there the name goes first.
      if (auto line = only(by_name_, in_any_order(student.name)); line && !has_platform_ids_)
        return Match{*line, line != only(by_id_, unpadded(student.id))};
      if (auto line = only(by_id_, unpadded(student.id))) return Match{*line};
      if (has_platform_ids_) return std::nullopt;
    }
    if (auto line = only(by_alias_, unpadded(squeezed(student.name)))) return Match{*line};
    // A repository is often called ASSIGNMENT-LOGIN.
    for (std::string_view rest = student.name; !rest.empty();) {
      for (const auto& line :
           {only(by_alias_, unpadded(squeezed(rest))), only(by_name_, in_any_order(rest)),
            only(by_name_, squeezed(rest))}) {
        if (line) return Match{*line, true};
      }
      rest.remove_prefix(std::min(rest.find_first_of("-_"), rest.size() - 1) + 1);
    }
    return std::nullopt;
  }

 private:
  using Lines = std::map<std::string, std::set<std::size_t>>;

  /// Spreadsheets drop the zeros in front.
  static std::string unpadded(const std::string& id) {
    return id.substr(std::min(id.find_first_not_of('0'), id.size()));
  }

  static std::string in_any_order(std::string_view name) {
    std::vector<std::string> parts = plain_words(name);
    std::ranges::sort(parts);
    return join(parts, " ");
  }

  static std::optional<std::size_t> only(const Lines& lines, const std::string& key) {
    const auto found = lines.find(key);
    if (key.empty() || found == lines.end() || found->second.size() != 1) return std::nullopt;
    return *found->second.begin();
  }

  bool has_platform_ids_;
  Lines by_id_;
  Lines by_alias_;
  Lines by_name_;
};

Student absentee(const Gradebook& book, const Enrolment& enrolment) {
  Student student{.name = clean_text(enrolment.name),
                  .notes = {"Handed in nothing."},
                  .id = clean_text(enrolment.id),
                  .absent = true};
  for (std::size_t i = 0; i < book.lessons.size(); ++i) {
    for (const Backend backend : book.backends) {
      Mark& mark = student.marks.emplace_back(mark_without_verdict(
          Lesson{.name = book.lessons[i].name}, backend, Status::fail, "Not handed in."));
      mark.lesson = i;
      mark.attempted = false;
    }
  }
  return student;
}

/// The best score of each line on the roll. It is empty if they handed in nothing.
std::vector<std::optional<Score>> enrol(Gradebook& book, const Roll& roll,
                                        std::vector<std::string>& strangers) {
  const RollIndex index(roll);
  std::vector<std::optional<Score>> scores(roll.students().size());
  for (Student& student : book.students) {
    const std::optional<RollIndex::Match> match = index.find(student);
    if (!match) {
      student.notes.emplace_back("Not found on the roll, so this mark must be entered by hand.");
      strangers.push_back(student.name);
      continue;
    }
    const Enrolment& enrolment = roll.students()[match->line];
    if (match->is_guess) {
      student.notes.push_back(
          clean_text(fmt::format("The submission {} was matched by its name to {} on the roll.",
                                 student.name, enrolment.name)));
    }
    if (!student.id.empty() && !enrolment.name.empty()) student.name = clean_text(enrolment.name);
    if (!enrolment.id.empty()) student.id = clean_text(enrolment.id);
    student.late |= enrolment.late;
    const Score score = book.score_of(student);
    std::optional<Score>& best = scores[match->line];
    if (best) student.notes.emplace_back("This student has several submissions. The best counts.");
    if (!best || score.points > best->points) best = score;
  }
  return scores;
}

}  // namespace

std::string match_with_roll(Gradebook& book, const Roll& roll,
                            const std::function<void(const std::string&)>& notify) {
  // Who is absent depends on the roll, and this may be another.
  std::erase_if(book.students, [](const Student& student) { return student.absent; });
  std::vector<std::string> strangers;
  const std::vector<std::optional<Score>> scores = enrol(book, roll, strangers);
  const double out_of = book.score_of(absentee(book, {})).max_points;

  std::vector<std::optional<double>> marks(scores.size());
  std::set<double> scales;
  for (std::size_t line = 0; line < scores.size(); ++line) {
    const Enrolment& enrolment = roll.students()[line];
    const std::optional<Score>& score = scores[line];
    if (!score) book.students.push_back(absentee(book, enrolment));
    if (!score || score->unjudged_points > 0) continue;
    const double scale = enrolment.out_of.value_or(out_of);
    marks[line] = out_of > 0 ? rounded(score->points * scale / out_of) : 0;
    if (scale != out_of) scales.insert(scale);
  }
  std::ranges::stable_sort(book.students, {}, &Student::name);

  if (!strangers.empty()) {
    notify(fmt::format("Warning: not found on the roll, and so not in the file to import: {}.",
                       join(strangers, "; ")));
  }
  for (const double scale : scales) {
    notify(
        fmt::format("The lessons are worth {} and the roll marks out of {}, so the marks to "
                    "import are scaled to that.",
                    out_of, scale));
  }
  return roll.with_marks(marks, out_of);
}

}  // namespace lockstep::grading
