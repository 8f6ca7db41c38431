#include "grading/best_copy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/marking.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxFilesNamed = 12;

std::string listed(std::vector<std::string> files) {
  if (files.size() <= kMaxFilesNamed) return join(files, ", ");
  const std::size_t more = files.size() - kMaxFilesNamed;
  files.resize(kMaxFilesNamed);
  return fmt::format("{} and {} more", join(files, ", "), more);
}

std::size_t best_of(const Gradebook& book, const std::vector<Work>& copies,
                    const std::vector<Mark>& marks) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < marks.size(); ++i) {
    const bool counts =
        !copies[i].is_long_shot || marks[i].status == Status::pass || book.points_of(marks[i]) > 0;
    if (counts && book.is_better(marks[i], marks[best])) best = i;
  }
  return best;
}

/// The files of the other copies, as far as they are not in `chosen` too.
std::vector<std::string> passed_over(const std::vector<Work>& copies, const Work& chosen) {
  std::vector<std::string> files;
  for (const Work& copy : copies) {
    if (copy.is_long_shot || &copy == &chosen) continue;
    for (const std::string& file : copy.sources) {
      if (std::ranges::count(chosen.sources, file) + std::ranges::count(files, file) == 0)
        files.push_back(file);
    }
  }
  return files;
}

}  // namespace

Student with_best_copies(const Gradebook& book, const Submission& submission,
                         const std::vector<std::vector<Mark>>& marks) {
  Student student{
      .name = clean_text(submission.name), .id = submission.id, .late = submission.late};
  const auto note = [&](const std::string& text) {
    if (std::ranges::count(student.notes, clean_text(text)) == 0)
      student.notes.push_back(clean_text(text));
  };
  for (const std::string& text : submission.notes) note(text);
  std::vector<std::string> unused = submission.spare_files;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const std::vector<Work>& copies = submission.copies[i];
    const std::size_t best = best_of(book, copies, marks[i]);
    const Work& work = copies[best];
    Mark& mark = student.marks.emplace_back(marks[i][best]);
    const GradedLesson& lesson = book.lessons[mark.lesson];
    explain_shortfall(mark, work.shortfall, work.mistake);

    for (const std::string& guess : work.guesses) note(guess);
    for (const std::string& file : work.sources) std::erase(unused, file);
    if (const std::vector<std::string> others = passed_over(copies, work); !others.empty()) {
      note(
          fmt::format("Each copy of {} was graded. The best counts, which is {}, and not the "
                      "different copy in {}.",
                      lesson.folder, listed(work.sources), listed(others)));
    }
    if (lesson.speed_points > 0 && std::ranges::count(mark.passed_steps, 0.0) > 0) {
      note(fmt::format(
          "A step of {} has no estimate, and so no points for speed. Mark that by hand.",
          lesson.folder));
    }
  }
  if (!unused.empty()) {
    note(fmt::format("Not used, since no lesson and language being graded has such a file: {}.",
                     listed(unused)));
  }
  if (!submission.documents.empty() && std::ranges::none_of(student.marks, &Mark::attempted)) {
    note(fmt::format("Only source files are graded, so any work in {} must be marked by hand.",
                     listed(submission.documents)));
  }
  return student;
}

}  // namespace lockstep::grading
