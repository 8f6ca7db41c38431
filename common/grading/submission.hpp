#pragma once

#include "check/verdict.hpp"
#include "grading/intake/recogniser.hpp"

namespace lockstep::grading {

/// The most copies of one lesson that are graded, in one language.
inline constexpr std::size_t kMaxCopies = 16;

/// One copy of a student's work on one lesson in one language.
struct Work {
  /// The exercise files by name, as clean text. Starters stand in for any that are missing.
  std::map<std::string, std::string> files;
  /// Set if there is nothing to run, with the status that this earns.
  std::string obstacle;
  Status status = Status::fail;
  bool attempted = true;
  /// A sentence on the files that are missing or cannot be used, and the same in a few words.
  std::string shortfall;
  std::string mistake;

  /// It may not be meant for this lesson, so it counts only if it earns points.
  bool is_long_shot = false;
  /// The student's own files that it was made from, and what had to be guessed about them.
  std::vector<std::string> sources;
  std::vector<std::string> guesses;
};

struct Submission {
  std::string name;
  std::string id;
  bool late = false;
  std::vector<std::string> notes;
  /// By lesson, and then by language. Each has one copy or more, the most obvious first.
  std::vector<std::vector<Work>> copies;
  /// Source files that are known to be in no copy, or are only in long shots.
  std::vector<std::string> spare_files;
  /// PDFs and the like, which cannot be graded.
  std::vector<std::string> documents;
};

/// Finds the exercise files, wherever they lie and whatever the student or a platform called them.
Submission read_submission(const HandIn& hand_in, const Recogniser& recogniser,
                           const std::vector<const Lesson*>& lessons,
                           const std::vector<Backend>& backends);

/// A lesson's worked answer, as if a student had handed it in.
Work solution_of(const Lesson& lesson, Backend backend);

}  // namespace lockstep::grading
