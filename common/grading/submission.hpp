#pragma once

#include "check/verdict.hpp"

namespace lockstep::grading {

/// What a student handed in for one lesson in one language.
struct Work {
  /// The exercise files by name, as clean text.
  std::map<std::string, std::string> files;
  /// Set if there is nothing to run, with the status that this earns.
  std::string obstacle;
  Status status = Status::fail;
  bool attempted = true;
  /// The obstacle in a few words, if it is the student's mistake.
  std::string mistake;
};

struct Submission {
  std::string name;
  std::vector<std::string> notes;
  /// By lesson, and then by language.
  std::vector<Work> work;
  /// One of the files that were read, if any was.
  fs::path sample;
};

/// The students' folders in `folder`, in name order. Anything else that might be someone's work is
/// reported through `notify`. Throws InputError if this cannot be a class.
std::vector<fs::path> list_students(const fs::path& folder,
                                    const std::vector<const Lesson*>& lessons,
                                    const std::function<void(const std::string&)>& notify);

/// Finds and reads the exercise files, wherever the workspace lies in the student's folder.
Submission read_submission(const fs::path& folder, const std::vector<const Lesson*>& lessons,
                           const std::vector<Backend>& backends);

/// A lesson's worked answer, as if a student had handed it in.
Work solution_of(const Lesson& lesson, Backend backend);

}  // namespace lockstep::grading
